"""HBA beside its base learner, and the table of Pham and Triantaphyllou's slides."""

from collections.abc import Iterator
from dataclasses import replace

from fitbench.engine.core.grid import Grid
from fitbench.engine.core.numbers import fixed, percent, trimmed
from fitbench.engine.data.sample import Sample
from fitbench.engine.meta.catalogue import LEARNERS
from fitbench.engine.meta.hba.model import COST_AWARE, PLAIN, REASON
from fitbench.engine.meta.hba.settings import Hba
from fitbench.engine.meta.hba.system import Reason
from fitbench.engine.metrics.costs import PRESETS, Costs
from fitbench.engine.metrics.scores import Scores
from fitbench.engine.recipe import Recipe
from fitbench.engine.result import Findings, Result
from fitbench.engine.runner import plan_run
from fitbench.engine.studies.base import Study, TableFindings
from fitbench.engine.workers.plan import Plan, joined


def rivals(result: Result) -> dict[str, Scores]:
    """The plain base, the cost-aware base and HBA, on the same tested rows."""
    tested = result.predictions
    plain, aware = (replace(tested, decisions=tested.extras[key]) for key in (PLAIN, COST_AWARE))
    name = result.recipe.changed(hba=None, costs=None).name
    return {
        name: Scores(plain),
        f"{name}, by cost": Scores(aware),
        result.recipe.name: result.scores,
    }


def affected_by_spheres(result: Result) -> float:
    """The part of the tested rows that spheres decided or, as evidence, gave another answer."""
    tested = result.predictions
    if REASON in tested.extras:
        is_affected = tested.extras[REASON] >= Reason.BALL
    else:
        is_affected = tested.decisions != tested.extras[COST_AWARE]
    return float(tested.weights @ is_affected) / result.scores.total


def rival_header(result: Result) -> list[str]:
    """The titles of `rival_lines`. Mistakes are counted, and given as a percentage of all rows."""
    spheres = "By spheres" if REASON in result.predictions.extras else "Changed"
    return ["Model", "False alarm", "Missed case", "No answer", "Total cost", spheres]


def rival_lines(result: Result) -> list[list[str]]:
    """A line of figures for each of the `rivals`."""
    lines = []
    for name, scores in rivals(result).items():
        counts = scores.mistakes(result.positive)
        mistakes = [f"{trimmed(count, 2)} ({percent(count / scores.total)})" for count in counts]
        affected = percent(affected_by_spheres(result)) if scores is result.scores else ""
        lines.append([name, *mistakes, fixed(scores.total_cost(result.costs), 1), affected])
    return lines


class HbaTable(Study):
    """Tree, SVM and network, with and without HBA, in its authors' three cases of costs."""

    title = "Three learners, three costs"
    name = "hba-table"

    def fits(self, result: Result) -> int:
        each = sum(recipe.fits(result.table) for _, recipe in _experiments(result))
        return each * result.recipe.test.models(result.table)

    def plan(self, result: Result) -> Plan[Findings]:
        cases, recipes = zip(*_experiments(result), strict=True)
        plans = [plan_run(result.source, recipe, tested=result.tested) for recipe in recipes]

        def tabulate(runs: list[Result]) -> Findings:
            pairs = zip(cases, runs, strict=True)
            rows = [[case, *line] for case, run in pairs for line in rival_lines(run)]
            return TableFindings(Grid(self.title, ["Costs", *rival_header(runs[0])], rows))

        return joined(plans, tabulate, "HBA around three learners, in three cases of costs")


def _experiments(result: Result) -> Iterator[tuple[str, Recipe]]:
    hba = Hba(preset=(result.recipe.hba or Hba()).preset)
    for fp, fn, uc in PRESETS.values():
        costs = Costs(fp=fp, fn=fn, uc=uc)
        recipe = result.recipe.changed(hba=hba, costs=costs)
        for kind in "tree", "svm", "ann":
            learner = LEARNERS[kind]()
            caution = learner.caution(Sample.of(result.table))
            chosen = caution.alternative if caution else learner
            yield costs.summary.capitalize(), recipe.with_learner(chosen)
