"""What rebalancing did, and how the rare class fared."""

from fitbench.engine.core.grid import Grid
from fitbench.engine.core.numbers import fixed
from fitbench.engine.data.sample import Sample
from fitbench.engine.data.table import Table
from fitbench.engine.meta.sampling.base import Sampler, Skew
from fitbench.engine.meta.sampling.resampled import Rebalanced
from fitbench.engine.metrics.measures import F_MEASURE, G_MEAN, PRC_AREA, ROC_AREA
from fitbench.engine.result import Result

RARE_MEASURES = F_MEASURE, G_MEAN, PRC_AREA, ROC_AREA


def outlook(table: Table, sampler: Sampler, named: str | None) -> str:
    """The sizes of the classes concerned, before and after, were all the rows resampled."""
    skew = Skew.of(Sample.of(table), named)
    rare, common = (skew.sample.labels[at] for at in (skew.target, skew.largest))
    if not skew.is_skewed:
        return f"No class is larger than {rare}, so nothing will change."
    before = skew.sizes
    after = sampler.sizes(*before)
    if after:
        changes = zip((rare, common), before, after, strict=True)
        return "\n".join(f"“{name}”: {old:,.0f} → {new:,.0f} rows" for name, old, new in changes)
    ending = "each fold finds its own rates" if sampler.fits > 1 else "both get the same weight"
    return f"“{rare}”: {before[0]:,.0f} rows, “{common}”: {before[1]:,.0f}; {ending}."


def rare_figures(result: Result, target: int) -> list[str]:
    """Each of `RARE_MEASURES` for one class."""
    return [fixed(each.of(result.scores, target, result.costs)) for each in RARE_MEASURES]


def rare_class_grids(result: Result) -> list[Grid]:
    """For a run with a sampler, how the class that it raised fared."""
    done = result.description.find(Rebalanced)
    if not done:
        return []
    rare = [result.labels[done.target], *rare_figures(result, done.target)]
    return [Grid("The rare class", ["Class", *(each.title for each in RARE_MEASURES)], [rare])]
