"""Every sampler with the default SVM, beside imbalanced-learn's SMOTE.

uv run --group benchmarks benchmarks/imbalance.py FOLDER [SET...]    (FOLDER holds data/)
"""

import sys
from dataclasses import replace
from pathlib import Path

from peers import CORES, print_header, print_row

from fitbench.engine.learners.base import Context, Learner

# isort: split
import numpy as np
from imblearn.over_sampling import SMOTE

from fitbench.engine.data.evaluation_methods import CrossValidation
from fitbench.engine.data.files import read_table
from fitbench.engine.data.sample import Sample
from fitbench.engine.data.table import Attribute
from fitbench.engine.learners.encoding import Encoder
from fitbench.engine.learners.model import Description, Model
from fitbench.engine.learners.svm import Svm
from fitbench.engine.meta.sampling.catalogue import SAMPLERS
from fitbench.engine.meta.sampling.simple import Smote
from fitbench.engine.metrics.predictions import Prediction
from fitbench.engine.recipe import Recipe
from fitbench.engine.reports.sampling import RARE_MEASURES
from fitbench.engine.runner import run

SEEDS = {"abalone5": 5, "connect4_draw": 1, "yeast4": 5, "satimage4": 1, "sick": 1}


def as_sample(like: Sample, rows: np.ndarray, classes: np.ndarray) -> Sample:
    attributes = (*(Attribute(str(at)) for at in range(rows.shape[1])), like.table.class_attribute)
    values = np.asfortranarray(np.column_stack([rows, classes]))
    changes = {"weights": np.ones(len(rows)), "class_index": rows.shape[1]}
    return Sample.of(replace(like.table, attributes=attributes, values=values, **changes))


class PeerModel(Model):
    """imbalanced-learn's SMOTE on the encoded rows, and then our SVM."""

    def __init__(self, training: Sample, context: Context) -> None:
        self.encoder = Encoder.of(training)
        rows = SMOTE(random_state=context.seed).fit_resample(
            self.encoder.dense(training), training.classes
        )
        self.svm = Svm().fit(as_sample(training, *rows), context)

    def predict(self, sample: Sample) -> Prediction:
        return self.svm.predict(as_sample(sample, self.encoder.dense(sample), sample.classes))

    def describe(self) -> Description:
        return Description()


class PeerLearner(Learner):
    def fit(self, sample: Sample, context: Context) -> Model:
        return PeerModel(sample, context)


class PeerRecipe(Recipe):
    def assembled(self) -> Learner:
        return PeerLearner()


def main(folder: Path, names: list[str]) -> None:
    base = Recipe(learner=Svm(), test=CrossValidation(folds=5))
    samplers = {each.title: each() for each in SAMPLERS.values()} | {
        "SMOTE to balance": Smote(balance=True)
    }
    recipes = {"None": base} | {name: base.changed(sampler=each) for name, each in samplers.items()}
    recipes["imbalanced-learn's SMOTE"] = PeerRecipe(**dict(base))
    print_header("Set", "Method", *(each.title for each in RARE_MEASURES), "Seconds a fold")
    for name in names:
        table = read_table(folder / "data" / f"{name}.arff")
        for method, recipe in recipes.items():
            runs = [run(table, recipe.changed(seed=seed + 1), CORES) for seed in range(SEEDS[name])]
            scores = [
                [m.of(each.scores, each.positive, each.costs) for m in RARE_MEASURES]
                for each in runs
            ]
            seconds = np.mean([each.seconds for each in runs]) * CORES.count / 6
            print_row(
                name, method, *(f"{x:.3f}" for x in np.mean(scores, axis=0)), f"{seconds:.1f}"
            )


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:] or list(SEEDS))
