"""One row's answer in words: what the base learner and the spheres each contributed."""

import numpy as np

from fitbench.engine.core.arrays import Floats, softmax
from fitbench.engine.core.numbers import percent
from fitbench.engine.meta.hba.evidence import PARTS
from fitbench.engine.meta.hba.model import CONTRIBUTIONS, COST_AWARE, REASON
from fitbench.engine.meta.hba.spheres import NO_SPHERE
from fitbench.engine.meta.hba.system import Reason, SphereSystem
from fitbench.engine.metrics.predictions import UNCLASSIFIED
from fitbench.engine.result import Result
from fitbench.engine.studies.hba_scene import UNTESTED, Scene

_REASONS = {
    Reason.BALL: "A sphere decided.",
    Reason.CAPSULE: "A sphere's linear expansion decided.",
    Reason.SECOND_SYSTEM: "A sphere of the second system decided.",
    Reason.OVERLAP: "Spheres of different classes held it.",
    Reason.OUTSIDE: "No sphere held it.",
}


def explain_row(scene: Scene, place: int, system: SphereSystem | None) -> tuple[str, int]:
    """How a drawn row got its answer; and the sphere in `system` that holds it, if one does."""
    result, sample = scene.result, scene.planes.sample.take(np.array([place]))
    row, truth, outcome = sample.rows[0], sample.classes[0], scene.outcomes[place]
    sentences = [f"Row {row + 1} is {result.labels[truth]}."]
    if outcome != UNTESTED:
        when = "When tested" if scene.shows_tested_rows else "By the model from all rows"
        sentences.append(f"{when}, it was {_verdict(result, outcome)}.")
    if not scene.builder:
        return " ".join(sentences), NO_SPHERE

    if outcome != UNTESTED and scene.shows_tested_rows:
        extras, entry = result.predictions.extras, np.argmax(result.predictions.rows == row)
        sentences.append(f"The base alone {_would_have(result, extras[COST_AWARE][entry])}.")
        if REASON in extras:
            sentences.append(_REASONS[Reason(extras[REASON][entry])])
        else:
            sentences.append(f"Log odds {_as_a_sum(result, extras[CONTRIBUTIONS][entry], truth)}.")
    elif scene.trace.contributions is not None:
        parts = scene.trace.contributions[np.argmax(scene.trace.covering.rows == row)]
        sentences.append(f"In its inner fold, log odds {_as_a_sum(result, parts, truth)}.")

    sphere = int(system.decide(scene.builder.space.points(sample))[0][0]) if system else NO_SPHERE
    if sphere >= 0:
        sentences.append(f"Here it lies in sphere {sphere + 1}.")
    return " ".join(sentences), sphere


def _verdict(result: Result, action: int) -> str:
    return "given no answer" if action == UNCLASSIFIED else f"called {result.labels[action]}"


def _would_have(result: Result, action: int) -> str:
    return "gave no answer" if action == UNCLASSIFIED else f"said {result.labels[action]}"


def _as_a_sum(result: Result, parts: Floats, truth: int) -> str:
    """The log odds of the true class against its likeliest rival, from parts × classes."""
    scores, name = parts.sum(axis=0), result.labels[truth]
    others = np.delete(np.arange(len(scores)), truth)
    if np.isinf(scores[truth]) or np.isinf(scores[others]).all():
        return "cannot be given, as a class had no training row"
    rival = others[scores[others].argmax()]
    odds = (parts[:, truth] - parts[:, rival]).round(2) + 0.0  # which turns −0 into 0
    terms = ", ".join(f"{part} {value:+.2f}" for part, value in zip(PARTS, odds, strict=True))
    figures = f"{terms}; in all {odds.sum():+.2f}".replace("-", "−")
    probability = percent(softmax(scores[None])[0, truth])
    return f"of {name} against {result.labels[rival]}: {figures}, so {name} has {probability}"
