import html
import json
import os
import re
import shutil
import subprocess
from dataclasses import replace

import numpy as np
import pytest
from clinic import ILL, WARDS, clinic, clinic_rows, trained, written
from scipy.sparse import csr_array

from fitbench.datasets import dataset
from fitbench.engine.core.errors import InputError
from fitbench.engine.data.cells import SparseCells
from fitbench.engine.data.files import read_table
from fitbench.engine.filters.formulas.operations import OPERATIONS
from fitbench.engine.predict import predict_file
from fitbench.engine.project.model_file import ExportedModel, save_model
from fitbench.engine.recipe import Recipe
from fitbench.engine.runner import run
from fitbench.resources import resource

BROWSER = next(filter(None, map(shutil.which, ["chromium", "google-chrome"])), None)
FLAGS = """--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
    --disable-component-update --disable-sync --dump-dom"""
FORMULAS = [
    "round(weight, 1) + floor(crp) * ceiling(crp) - abs(-height) + mod(weight - 90, 7)",
    "sum(sqrt(weight - 70), exp(oxygen), ln(crp), log(crp, 2), log10(height))",
    "max(weight, 80, height / 2) / min(crp - 0.5, 3)",
    "days(born, seen + 30) + 1000 * month(seen) - year(born) + years(seen, born)",
    'and(weight >= 70, or(crp < 3, ward = "main"), not(height <= 160))',
    'if(missing(crp), "none", if(or(crp > 4, grade <> 2), "high", ward))',
    "grade * 2",
]
SETTINGS = {
    "tree": {},
    "binary": {"learner": {"kind": "tree", "binary_splits": True, "smoothing": "laplace"}},
    "binned": {"filters": [{"kind": "discretise", "way": "width", "bins": 4}, {"kind": "fill"}]},
    "by cost": {"costs": {"fn": 4, "fp": 3, "uc": 1, "aware": True}},
    "weighted": {"learner": "part", "costs": {"fn": 4, "aware": True, "way": "weights"}},
    "selected": {"learner": "logistic", "choosing": {"select": "forward", "shortlist": 3}},
    "formulas": {
        "learner": "logistic",
        "filters": [
            {"kind": "formula", "name": f"made {number}", "formula": formula}
            for number, formula in enumerate(FORMULAS)
        ],
    },
    "recoded": {
        "learner": "logistic",
        "filters": [
            {"kind": "type", "name": "height", "to": "nominal"},
            {"kind": "relabel", "name": "height", "labels": ["170"], "to": "17"},
            {"kind": "type", "name": "height", "to": "numeric"},
        ],
    },
    "scaled": {
        "learner": "logistic",
        "filters": [{"kind": "fill"}, {"kind": "normalise"}, {"kind": "top", "count": 5}],
        "sampler": {"kind": "smote"},
        "threshold": {"probability": 0.2},
    },
} | {kind: {"learner": kind} for kind in ("stump", "one-rule", "ripper", "part", "ocat")}

# Types each case into each page's boxes, and reads what the page then shows.
VISITOR = """
function answer(page, typed) {
  for (const label of page.querySelectorAll("label")) {
    const box = label.querySelector("input, select");
    box.value = typed[label.firstChild.textContent.replace(" (%)", "")] ?? "";
    box.dispatchEvent(new Event("input", { bubbles: true }));
  }
  const all = (selector) => [...page.querySelectorAll(selector)];
  return {
    answer: page.getElementById("answer").textContent,
    shares: all("data").map((each) => +each.value),
    advice: all("small").map((each) => each.textContent).join(""),
    empty: all("input, select").every((each) => !each.value),
  };
}
onload = () => {
  const seen = [...document.querySelectorAll("iframe")].map(({ contentDocument: page }, at) => ({
    answers: CASES[at].map((typed) => answer(page, typed)),
    options: [...page.querySelectorAll("option")].map((each) => each.text),
    markup: page.querySelectorAll("img, b").length,
  }));
  document.body.replaceChildren(JSON.stringify(seen));
};
"""


def page_of(result, folder):
    save_model(ExportedModel.of(result), folder / "page.html")
    return (folder / "page.html").read_text("utf-8")


def visited(pages, cases, folder):
    frames = "".join(f'<iframe srcdoc="{html.escape(page)}"></iframe>' for page in pages)
    script = "const CASES = " + json.dumps(cases).replace("<", "\\u003c") + ";" + VISITOR
    path = folder / "all.html"
    path.write_text(f'<meta charset="utf-8"><script>{script}</script><body>{frames}', "utf-8")
    command = [BROWSER, *FLAGS.split(), f"--user-data-dir={folder / 'browser'}", path.as_uri()]
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        command.append("--no-sandbox")
    done = subprocess.run(command, capture_output=True, encoding="utf-8", check=True, timeout=120)
    return json.loads(html.unescape(re.search(r"<body>(.*)</body>", done.stdout, re.DOTALL)[1]))


@pytest.mark.skipif(BROWSER is None, reason="there is no browser")
def test_typed_cases_get_the_runs_own_answers_in_a_browser(tmp_path):
    source, rows = clinic(tmp_path), clinic_rows(60, 2)
    runs = {name: (trained(source, **settings), rows) for name, settings in SETTINGS.items()}
    glass = read_table(dataset("glass"))  # many classes, and one with no rows
    names = [each.name for each in glass.attributes[:-1]]
    glass_rows = [dict(zip(names, map(str, row), strict=False)) for row in glass.values[::9]]
    for kind in "logistic", "tree":
        recipe = Recipe(learner={"kind": kind}, test={"kind": "training"})
        runs[f"glass {kind}"] = run(glass, recipe), glass_rows

    sparse = replace(glass, values=SparseCells.of(csr_array(glass.values)))
    runs["sparse"] = run(sparse, runs["glass logistic"][0].recipe), glass_rows

    pages = [page_of(result, tmp_path) for result, _ in runs.values()]
    cases = [typed for _, typed in runs.values()]
    mistyped = [{"weight": "1,200"}, {"born": "2021-02-30"}, {"crp": "high"}, {}]
    logistic = pages[list(runs).index("formulas")]
    *seen, mistakes = visited([*pages, logistic], [*cases, mistyped], tmp_path)

    for (name, (result, typed)), shown in zip(runs.items(), seen, strict=True):
        own = predict_file(result, written(typed, tmp_path / "new.csv")).prediction
        filled = [at for at, each in enumerate(shown["answers"]) if not each["empty"]]
        assert len(filled) > 0.7 * len(typed) and not shown["markup"], name
        for at in filled:
            answer = shown["answers"][at]
            assert np.allclose(answer["shares"], own.shares[at], rtol=0, atol=1e-9), (name, at)
            assert answer["answer"] == [*result.labels, "No answer"][own.decisions[at]], (name, at)
    assert set(WARDS) <= set(mistakes["options"])
    assert ILL in {each["answer"] for each in seen[0]["answers"]}
    assert [each["answer"] for each in mistakes["answers"]] == [
        *["Check the case"] * 3,
        "Type a case",
    ]
    assert [bool(each["advice"]) for each in mistakes["answers"]] == [True, True, True, False]


def test_the_script_has_every_operation_of_a_formula():
    listed = re.findall(r'^  "(.+?)": ', resource("calculator.js").read_text("utf-8"), re.MULTILINE)
    assert set(listed) == set(OPERATIONS)


def test_the_page_names_no_address_and_no_patient(tmp_path):
    page = page_of(trained(clinic(tmp_path)), tmp_path)
    assert not re.search(r"(?i)https?:|href=|url\(|<img|telltale", page)
    assert page.count("</script>") == 1


def test_what_the_page_cannot_do_is_refused_with_the_reason(tmp_path):
    recipe = Recipe(learner={"kind": "majority"}, test={"kind": "training"})
    with pytest.raises(InputError, match="word features"):
        page_of(run(read_table(dataset("helpdesk")), recipe), tmp_path)
    with pytest.raises(InputError, match="HBA's spheres"):
        page_of(run(read_table(dataset("weather.numeric")), recipe.changed(hba={})), tmp_path)
    assert not (tmp_path / "page.html").exists()
