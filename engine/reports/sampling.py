"""What rebalancing did, and how the rare class fared."""

from fitbench.engine.core.grid import Grid
from fitbench.engine.core.numbers import fixed, percent, trimmed
from fitbench.engine.data.sample import Sample
from fitbench.engine.data.table import Table
from fitbench.engine.meta.sampling.base import Feedback, Rebalanced, Sampler, Skew, rates_text
from fitbench.engine.metrics.measures import F_MEASURE, G_MEAN, PRC_AREA, ROC_AREA
from fitbench.engine.result import Result

RARE_MEASURES = F_MEASURE, G_MEAN, PRC_AREA, ROC_AREA


def outlook(table: Table, sampler: Sampler, named: str | None) -> str:
    """The sizes of the classes concerned, before and after, were all the rows resampled."""
    skew = Skew.of(Sample.of(table), named)
    rare, common = (skew.sample.labels[at] for at in (skew.target, skew.largest))
    if not skew.is_skewed:
        return f"No class is larger than {rare}, so nothing will change."
    before = len(skew.rare), len(skew.common)
    if after := sampler.sizes(*before):
        changes = zip((rare, common), before, after, strict=True)
        return "\n".join(f"“{name}”: {old:,} → {new:,} rows" for name, old, new in changes)
    ending = "each fold finds its own rates" if sampler.fits > 1 else "both get the same weight"
    return f"“{rare}”: {before[0]:,} rows, “{common}”: {before[1]:,}; {ending}."


def rare_figures(result: Result, target: int) -> list[str]:
    return [fixed(each.of(result.scores, target, result.costs)) for each in RARE_MEASURES]


def sampling_grids(result: Result) -> list[Grid]:
    if not (done := result.description.detail(Rebalanced)):
        return []
    sizes = [
        [label, trimmed(before, 1), trimmed(after, 1)]
        for label, before, after in zip(result.labels, done.before, done.after, strict=True)
    ]
    rare = [result.labels[done.target], *rare_figures(result, done.target)]
    return [
        Grid("Rebalancing (full training set)", ["Class", "Before", "After"], sizes),
        *(feedback_grids(done.feedback) if done.feedback else []),
        Grid("The rare class", ["Class", *(each.title for each in RARE_MEASURES)], [rare]),
    ]


def feedback_grids(feedback: Feedback) -> list[Grid]:
    decisions = [["Isolated rare rows", percent(feedback.isolated)], ["Path", feedback.path]]
    for number, (size, (over, keep)) in enumerate(
        zip(feedback.sizes, feedback.rates, strict=True), 1
    ):
        where = f"Cluster {number}" if len(feedback.sizes) > 1 else "Rates"
        decisions.append([where, f"{size:,} rare rows, {rates_text(over, keep)}"])
    trials = [[rates, fixed(score)] for rates, score in feedback.trials]
    grids = [Grid("ASMO's decisions", ["Step", "Outcome"], decisions)]
    return [*grids, Grid("ASMO's trials", ["Rates", "Score"], trials)] if trials else grids
