"""A made-up clinic's file with telltale names and numbers, and the kept model file.

Run this file to write tests/projects/version-1.fitmodel and its answers anew.
"""

import csv
import json
import tempfile
from pathlib import Path

import numpy as np

from fitbench.engine.data.origin import read_source
from fitbench.engine.filters.edits import Edit
from fitbench.engine.project.model_file import ExportedModel, save_model
from fitbench.engine.recipe import Recipe
from fitbench.engine.runner import run

KEPT = Path(__file__).parent / "projects" / "version-1.fitmodel"
WARDS = "north", "</script><img src=x onerror=document.title=1>", "$east & <!--", "west"
ILL = "<b>ill</b>"
FILTERS = [
    {"kind": "lab-values", "name": "crp"},
    {"kind": "formula", "name": "bmi", "formula": "weight / (height / 100)^2"},
    {"kind": "formula", "name": "age", "formula": "years(born, seen)"},
    {"kind": "relabel", "name": "ward", "labels": ["north", "west"], "to": "main"},
    {"kind": "type", "name": "grade", "to": "nominal"},
]


def clinic_rows(count, seed):
    """Rows as they would be typed. A tenth of the inputs are empty."""
    random, rows = np.random.default_rng(seed), []
    for number in range(count):
        weight, crp, ward = random.normal(80, 15), random.lognormal(1), random.integers(4)
        born, grade = np.datetime64("1940-02-29") + random.integers(20_000), random.integers(1, 4)
        risk = (weight - 85) / 8 + np.log(crp) - 1 + 2 * (ward == 1) + grade - 2.5 + random.normal()
        inputs = {
            "weight": f"{weight:.6f}",
            "height": f"{random.normal(170, 9):.0f}",
            "crp": "<1" if crp < 1 else f"{min(crp, 9):.2f}".replace("9.00", "9+"),
            "ward": WARDS[ward],
            "grade": str(grade),
            "oxygen": f"{random.integers(85, 100)}%",
            "born": str(born),
            "seen": str(np.datetime64("2020-01-01") + random.integers(900)),
        }
        inputs = {name: text if random.random() > 0.1 else "" for name, text in inputs.items()}
        names = {"patient_id": f"Telltale{seed}-{number}", "remark": f"Telltale remark {number}"}
        rows.append(names | inputs | {"state": ILL if risk > 0 else "well"})
    return rows


def written(rows, path):
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(rows)
    return path


def clinic(folder, count=120):
    return read_source(written(clinic_rows(count, 1), folder / "Telltale-clinic.csv"))


def trained(source, learner="tree", filters=(), edits=(), **settings):
    """A run with the clinic's usual filters, and then these."""
    recipe = Recipe(
        learner={"kind": learner} if isinstance(learner, str) else learner,
        preparation={"filters": [*FILTERS, *filters], "edits": edits, "positive": ILL},
        test={"kind": "training"},
        **settings,
    )
    return run(source, recipe)


def keep_a_model_file():
    with tempfile.TemporaryDirectory() as folder:
        source = clinic(Path(folder))
        members = [{"kind": "tree"}, {"kind": "logistic"}, {"kind": "forest", "trees": 3}]
        learner, edits = {"kind": "vote", "members": members}, [Edit.of(source, 3)]
        result = trained(source, learner, [{"kind": "fill"}], edits, costs={"fn": 3, "aware": True})
        exported, rows = ExportedModel.of(result), clinic_rows(8, 2)
        answers = exported.predict_file(written(rows, Path(folder) / "new.csv")).prediction
    save_model(exported, KEPT)
    expected = {"rows": rows, "shares": answers.shares.tolist()}
    expected["decisions"] = answers.decisions.tolist()
    KEPT.with_suffix(".fitmodel.json").write_text(json.dumps(expected) + "\n")


if __name__ == "__main__":
    keep_a_model_file()
