# /// script
# requires-python = ">=3.11,<3.14"
# dependencies = [
#     "autogluon.tabular[lightgbm,catboost,xgboost]>=1.4",
#     "catboost>=1.2",
#     "flaml>=2.3",  # its "automl" extra pins an XGBoost that AutoGluon cannot fit
# ]
# ///
"""Auto's peers, on the folds that `auto.py` leaves in a folder. Finished folds are not run again.

They have an environment of their own, since AutoGluon would hold back Fitbench's libraries.
"""

import json
import os
import sys
import tempfile
import time
from pathlib import Path
from unittest import mock

os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", MKL_NUM_THREADS="1")

import numpy as np
import pandas as pd
from autogluon.tabular import TabularPredictor
from catboost import CatBoostClassifier
from flaml import AutoML

FLAML_SECONDS = 5


def catboost(training, classes, tested):
    """Its defaults. It wants a missing label spelt out."""
    nominal = list(training.select_dtypes("category"))

    def spelt_out(rows):
        return rows.astype(dict.fromkeys(nominal, object)).fillna(dict.fromkeys(nominal, "?"))

    model = CatBoostClassifier(thread_count=1, verbose=False, allow_writing_files=False)
    model.fit(spelt_out(training), classes, cat_features=nominal)
    return model.classes_, model.predict_proba(spelt_out(tested))


def autogluon(training, classes, tested):
    """The medium preset, aiming at log loss, with no time limit and without torch."""
    with tempfile.TemporaryDirectory() as folder:
        model = TabularPredictor("class", eval_metric="log_loss", path=folder, verbosity=0)
        model.fit(training.assign(**{"class": classes}), presets="medium_quality", num_cpus=1)
        answers = model.predict_proba(tested)
    return answers.columns, answers.to_numpy()


def flaml(training, classes, tested):
    """Aiming at log loss. Its budget is in processor time, so a busy machine does it no harm."""
    model = AutoML(metric="log_loss", time_budget=FLAML_SECONDS, n_jobs=1, seed=1, verbose=0)
    with mock.patch("time.time", time.process_time):
        model.fit(training, classes, task="classification")
    return model.classes_, model.predict_proba(tested)


def run(peer, fold_file: Path) -> None:
    """Write the peer's probabilities for one fold, and its processor seconds."""
    answer_file = fold_file.parent / peer.__name__ / fold_file.name
    if answer_file.exists():
        return
    fold = json.loads(fold_file.read_text())
    rows = pd.DataFrame(np.array(fold["values"], float)).add_prefix("x")
    for position in fold["nominal"]:
        column = rows.iloc[:, position].map("v{:.0f}".format, na_action="ignore")
        rows[f"x{position}"] = column.astype(object).astype("category")
    classes = np.array(fold["classes"])
    started = time.process_time()
    known, probabilities = peer(rows[: len(classes)].copy(), classes, rows[len(classes) :].copy())
    answer = {
        "seconds": time.process_time() - started,
        "classes": [int(label) for label in known],
        "probabilities": probabilities.tolist(),
    }
    answer_file.parent.mkdir(exist_ok=True)
    answer_file.write_text(json.dumps(answer))


if __name__ == "__main__":
    # Every set's first fold comes first, from the smallest, so that a part of the run is of use.
    paths = Path(sys.argv[1]).glob("*.json")
    for path in sorted(paths, key=lambda path: (path.name[0], path.stat().st_size)):
        for each in (catboost, autogluon, flaml):
            run(each, path)
