"""The experiments of the slides, as recipes."""

from fitbench.engine.core.grid import Grid
from fitbench.engine.core.progress import Progress, part_of, silent
from fitbench.engine.data.sample import Sample
from fitbench.engine.learners import LEARNERS
from fitbench.engine.meta.hba.settings import Hba
from fitbench.engine.meta.sampling import SAMPLERS
from fitbench.engine.metrics.costs import PRESETS, Costs
from fitbench.engine.recipe import Recipe
from fitbench.engine.reports.hba import slides_grid
from fitbench.engine.result import Result
from fitbench.engine.runner import run
from fitbench.engine.workers import SERIAL, Workers


def imbalance_recipes(recipe: Recipe) -> list[Recipe]:
    """No resampling, O-D, SMOTE and ASMO."""
    samplers = None, *(SAMPLERS[kind]() for kind in ("od", "smote", "asmo"))
    return [recipe.changed(sampler=sampler) for sampler in samplers]


def hba_table(result: Result, workers: Workers = SERIAL, progress: Progress = silent) -> Grid:
    """Tree, SVM and network, with and without HBA, in the three cases of costs."""
    hba, runs = Hba(preset=(result.recipe.hba or Hba()).preset), list[tuple[str, Result]]()
    learners = [LEARNERS[kind]() for kind in ("tree", "svm", "ann")]
    for case, (fp, fn, uc) in PRESETS.items():
        for learner in learners:
            caution = learner.caution(Sample.of(result.table))
            chosen = caution.alternative if caution else learner
            recipe = result.recipe.changed(
                learner=chosen, hba=hba, costs=Costs(fp=fp, fn=fn, uc=uc)
            )
            part = part_of(
                progress, f"{case}, {recipe.name}", len(runs), len(PRESETS) * len(learners)
            )
            runs.append(
                (
                    f"{case}: {fp:g}, {fn:g}, {uc:g}",
                    run(result.source, recipe, workers, part, result.tested),
                )
            )
    return slides_grid(runs)
