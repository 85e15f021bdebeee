"""A comparison of runs, as a table and in plain words."""

import math

from fitbench.engine.core.grid import Grid
from fitbench.engine.core.numbers import counted, fixed
from fitbench.engine.studies.comparison import Comparison, Entry

VERDICTS = {1: "Clearly better", 0: "No clear difference", -1: "Clearly worse"}
_MOST_NAMED = 4


def measure_title(comparison: Comparison) -> str:
    """The measure's title, with the positive class if it depends on that."""
    measure = comparison.measure
    return f"{measure.title} of {comparison.positive}" if measure.of_positive else measure.title


def comparison_grid(comparison: Comparison) -> Grid:
    """A row for each run and the baseline, with the tests if any can be made."""
    places = comparison.measure.places

    def p_values(entry: Entry) -> list[float]:
        return [entry.p, entry.adjusted_p] if comparison.is_corrected else [entry.p]

    def line(entry: Entry) -> list[str]:
        difference = ("+" if entry.difference > 0 else "") + fixed(entry.difference, places)
        figures = [entry.title, fixed(entry.mean, places)]
        if comparison.obstacle:
            return [*figures, "" if entry.is_reference else difference]
        figures.append(fixed(entry.spread, places))
        if entry.is_reference:
            return [*figures, "", "", *("" for _ in p_values(entry)), "Selected run"]
        t = _t_value(entry.t)
        verdict = VERDICTS[comparison.standing(entry)]
        return [*figures, difference, t, *map(p_value_text, p_values(entry)), verdict]

    p_titles = ["p", "p (Holm)"] if comparison.is_corrected else ["p"]
    tests = ["Std. dev.", "Difference", "t", *p_titles, "Verdict"]
    header = ["Run", measure_title(comparison), *(["Difference"] if comparison.obstacle else tests)]
    return Grid("Comparison", header, [line(entry) for entry in comparison.entries])


def _t_value(t: float) -> str:
    if math.isfinite(t):
        return fixed(t, 2)
    return "∞" if t > 0 else "−∞"


def p_value_text(p: float, with_sign: bool = False) -> str:
    """To three decimals. `with_sign` makes it follow the letter p in a sentence."""
    if p < 0.001:
        return "< 0.001"
    return f"= {fixed(p)}" if with_sign else fixed(p)


def correction_text(is_corrected: bool) -> str:
    """The correction for many comparisons, as a phrase."""
    return "with Holm's correction" if is_corrected else "with no correction for many comparisons"


def verdict(comparison: Comparison) -> str:
    """Which runs are clearly better or worse than the reference, or why nothing is tested."""
    if comparison.withheld:
        return comparison.withheld
    if comparison.obstacle:
        return f"No test is offered: {comparison.obstacle}."
    rivals = [entry for entry in comparison.entries if not entry.is_reference]
    name = comparison.reference.title
    openings = {
        1: f"Clearly better than {name}",
        -1: f"Clearly worse than {name}",
        0: f"Too close to {name} to tell from chance",
    }
    sentences = []
    for standing, opening in openings.items():
        titles = [each.title for each in rivals if comparison.standing(each) == standing]
        if titles:
            sentences.append(f"{opening}: {_listed(titles)}.")
    return " ".join(sentences)


def remarks(comparison: Comparison) -> list[str]:
    """What the table leaves out."""
    found = []
    if comparison.other_folds:
        titles = _listed(comparison.other_folds)
        found.append(f"Left out, since no test holds across different folds: {titles}.")
    if comparison.other_data:
        found.append(f"Left out: {counted(len(comparison.other_data), 'run')} on different data.")
    if comparison.skipped_folds:
        folds = counted(comparison.skipped_folds, "fold")
        found.append(f"Skipped for every run: {folds} without the rows that this measure needs.")
    return found


def _listed(titles: list[str]) -> str:
    rest = len(titles) - _MOST_NAMED
    return "; ".join(titles[:_MOST_NAMED]) + f" and {rest} more" if rest > 1 else "; ".join(titles)
