"""A model that is handed over: the whole recipe as fitted, without its data."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from fitbench.engine.core.errors import InputError
from fitbench.engine.core.progress import Progress, silent
from fitbench.engine.core.saving import write_text
from fitbench.engine.core.stored import stored
from fitbench.engine.data.files import ReadOptions
from fitbench.engine.filters.base import apply_all
from fitbench.engine.filters.intake import Intake
from fitbench.engine.learners.model import Model
from fitbench.engine.metrics.predictions import UNCLASSIFIED
from fitbench.engine.predict import MODEL_SUFFIX, Classified, classify, model_of
from fitbench.engine.project.archive import Format, opened, write_archive
from fitbench.engine.project.encoding import FAULTS
from fitbench.engine.project.stripping import kept_data, stripped
from fitbench.engine.reports.calculator.page import calculator_page
from fitbench.engine.reports.model_card import ModelCard
from fitbench.engine.result import Result
from fitbench.engine.workers import SERIAL, Workers

MODEL = Format("fitmodel", "model", "model.json", if_too_large="Train a smaller one.")
CALCULATOR_SUFFIXES = ".html", ".htm"


@stored("exported-model")
@dataclass(frozen=True, eq=False)
class ExportedModel:
    """All that a `.fitmodel` holds."""

    card: ModelCard
    intake: Intake
    model: Model
    notes: tuple[str, ...] = ()  # on how the model differs from the run's

    @classmethod
    def of(
        cls, result: Result, workers: Workers = SERIAL, progress: Progress = silent
    ) -> "ExportedModel":
        """A run's model from all rows, with no more of its data than the answers depend on."""
        model, notes = model_of(result, workers, progress)
        intake, model = stripped(result.recipe.preparation.intake(result.source), model)
        return cls(ModelCard.of(result, intake), intake, model, notes)

    @property
    def caution(self) -> str:
        """What training data the model still holds, or ""."""
        kept = kept_data(self.model)
        if not kept:
            return ""
        return " ".join(
            ["This model holds training data, which whoever has the file can read.", *kept]
        )

    def validate(self) -> None:
        """Raise ValueError unless the parts belong together."""
        prepared = apply_all(self.intake.steps, self.intake.empty_table())
        if not isinstance(self.model, Model) or prepared.class_attribute.labels != self.card.labels:
            raise ValueError("the model does not fit its intake")

    def predict_file(
        self,
        path: Path,
        workers: Workers = SERIAL,
        progress: Progress = silent,
        options: ReadOptions | None = None,
    ) -> Classified:
        """The answers for a file's rows, as the run itself would give them."""
        try:
            classified = classify(self.intake, self.model, path, workers, progress, options)
            _check_answers(classified)
        except InputError:
            raise
        except FAULTS as error:
            raise InputError("The model is damaged. Export it again from its project.") from error
        return classified


def _check_answers(classified: Classified) -> None:
    prediction, rows, classes = classified.prediction, len(classified.table), len(classified.labels)
    is_sound = (
        prediction.shares.shape == (rows, classes)
        and np.allclose(prediction.shares.sum(axis=1), 1, atol=1e-3)
        and np.isin(prediction.decisions, range(UNCLASSIFIED, classes)).all()
    )
    if not is_sound:
        raise ValueError("the answers are no probabilities")


def is_calculator(path: Path) -> bool:
    """Whether the name asks for a calculator, and not a model file. Any other name is refused."""
    if path.suffix.lower() not in (MODEL_SUFFIX, *CALCULATOR_SUFFIXES):
        raise InputError(
            f"End the name with {MODEL_SUFFIX} for a model file, or with .html for a calculator."
        )
    return path.suffix.lower() in CALCULATOR_SUFFIXES


def save_model(exported: ExportedModel, path: Path | str, progress: Progress = silent) -> None:
    """Write a `.fitmodel` or, if the name ends in `.html`, a calculator."""
    if is_calculator(Path(path)):
        write_text(path, calculator_page(exported.card, exported.intake, exported.model))
    else:
        write_archive(MODEL, {"model": exported}, path, progress)


def open_model(path: Path | str, progress: Progress = silent) -> ExportedModel:
    """Read a `.fitmodel`. One with any part that cannot be read is refused."""
    with opened(MODEL, Path(path), progress) as (index, unpacker):
        exported = unpacker.unpack(index["model"])
        if not isinstance(exported, ExportedModel):
            raise ValueError("the file has no model")
        return exported
