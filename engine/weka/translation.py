"""A whole scheme as a recipe: its filters, selection and costs, and the learner within them."""

from collections.abc import Callable
from dataclasses import dataclass, field

from fitbench.engine.core.errors import InputError
from fitbench.engine.data.table import Attribute, Table
from fitbench.engine.filters.base import Filter
from fitbench.engine.filters.learned import Discretise, KeepTop
from fitbench.engine.meta.search import Search
from fitbench.engine.metrics.costs import Costs
from fitbench.engine.recipe import Recipe
from fitbench.engine.weka.filters import filters_from, is_filter
from fitbench.engine.weka.learners import learner_from
from fitbench.engine.weka.scheme import Scheme

LONGEST_SCHEME = 5_000  # characters
_RANKINGS = {"infogainattributeeval": "gain", "gainratioattributeeval": "ratio"}
_NO_THRESHOLD = -1.7976931348623157e308


def with_scheme(recipe: Recipe, text: str, source: Callable[[], Table]) -> tuple[Recipe, list[str]]:
    """The recipe with the scheme's learner, and notes on where its numbers will not be Weka's.

    The recipe's own preparation and way of testing stay. `source` gives the table as read, and is
    called only if the scheme names attributes or classes by position.
    """
    if len(text) > LONGEST_SCHEME:
        raise InputError(f"A scheme can have up to {LONGEST_SCHEME:,} characters.")
    scheme = Scheme.of(text.strip().removeprefix("Scheme:"))  # as in Weka's run information
    translation = _Translation(recipe, source)
    if is_filter(scheme):
        translation.add_filter_alone(scheme)
    else:
        translation.clear_learner()
        translation.add_classifier(scheme)
        translation.note_other_filters()
        translation.note_seed()
    return translation.recipe, list(dict.fromkeys(translation.notes))


@dataclass
class _Translation:
    """Works from the outermost classifier inwards, changing the recipe as it goes."""

    recipe: Recipe
    source: Callable[[], Table]
    notes: list[str] = field(default_factory=list)
    filters: list[Filter] = field(default_factory=list)  # that the scheme has asked for so far

    def clear_learner(self) -> None:
        """A scheme says all that is done in training, so whatever else did so is switched off."""
        costs = self.recipe.costs
        scoring = costs.changed(aware=False) if costs else None
        cleared = self.recipe.changed(choosing=Search(), sampler=None, hba=None, costs=scoring)
        if cleared != self.recipe:
            self.notes.append("The scheme replaces tuning, rebalancing, HBA and deciding by cost.")
        self.recipe = cleared

    def add_classifier(self, scheme: Scheme) -> None:
        """Take the steps around the learner one by one, and then the learner."""
        default_base = "J48"
        if scheme.is_named("FilteredClassifier"):
            scheme.ignore("-S")
            scheme.flag("-doNotCheckForModifiedClassAttribute")
            self._add_filter(scheme.quoted("-F", "supervised.attribute.Discretize"))
            if any(each.drops_rows for each in self.filters):
                raise InputError(
                    "In Fitbench that filter drops rows before the folds are made, so it cannot go "
                    "inside FilteredClassifier. Give it on its own, or add it in Preprocess."
                )
        elif scheme.is_named("AttributeSelectedClassifier"):
            self._add_selection(scheme)
        elif scheme.is_named("CostSensitiveClassifier"):
            self._add_costs(scheme)
            default_base = "ZeroR"
        else:
            self.recipe = self.recipe.with_learner(learner_from(scheme, self.notes))
            return
        base = scheme.nested("-W", default_base)
        scheme.finish()
        self.add_classifier(base)

    def note_other_filters(self) -> None:
        """An earlier scheme may have left one, which would change this one's numbers unnoticed."""
        for each in self.recipe.preparation.in_each_fold:
            if each not in self.filters:
                self.notes.append(f"The filter “{each.title}” still applies, beside this scheme.")

    def note_seed(self) -> None:
        """In Weka, these learners keep their own seed when that of the folds is changed."""
        waiting = [self.recipe.learner] if self.recipe.seed != 1 else []
        while waiting:
            learner = waiting.pop()
            waiting += learner.children.values()
            if learner.weka_name in ("JRip", "Stacking"):
                self.notes.append(
                    f"{learner.weka_name} takes the run's seed, {self.recipe.seed}, in place of "
                    "its own -S 1, so the numbers will not be Weka's exactly."
                )

    def add_filter_alone(self, scheme: Scheme) -> None:
        """Add a filter, and leave the learner as it is."""
        self._add_filter(scheme)
        if any(each.learns for each in self.filters) or scheme.is_named("AttributeSelection"):
            self.notes.append(
                f"{scheme.name} is fitted inside each training fold, as in a FilteredClassifier. "
                "Weka's Preprocess tab lets it see the tested rows too, and so gives other numbers."
            )

    def _add_filter(self, scheme: Scheme) -> None:
        if scheme.is_named("MultiFilter"):
            scheme.ignore("-S")
            for each in scheme.each_quoted("-F", "AllFilter"):
                self._add_filter(each)
        elif scheme.is_named("AttributeSelection"):
            self._add_selection(scheme)
        else:
            self._append(*filters_from(scheme, self._attributes))
        if any(isinstance(each, Discretise) and each.way == "frequency" for each in self.filters):
            self.notes.append("Bins of equal frequency may end at other values than Weka's.")
        if scheme.is_named("Resample"):
            self.notes.append("Resample keeps as many rows as in Weka, but not the same ones.")
        scheme.finish()

    def _append(self, *filters: Filter) -> None:
        """One that the recipe has already, as after pasting a scheme twice, is not added again."""
        self.filters += filters
        preparation = self.recipe.preparation
        new = [each for each in filters if each not in preparation.filters]
        preparation = preparation.changed(filters=(*preparation.filters, *new))
        self.recipe = self.recipe.changed(preparation=preparation)

    def _attributes(self) -> tuple[Attribute, ...]:
        preparation = self.recipe.preparation
        return preparation.preview(preparation.apply(self.source())).attributes

    def _add_selection(self, scheme: Scheme) -> None:
        evaluator, search = scheme.quoted("-E", "CfsSubsetEval"), scheme.quoted("-S", "BestFirst")
        if evaluator.is_named("CfsSubsetEval"):
            self._add_cfs(evaluator, search)
        elif evaluator.name.casefold() in _RANKINGS:
            search.require("Ranker")
            search.only("-T", _NO_THRESHOLD)
            count = search.number("-N", -1)
            if count >= 0:  # else all are kept
                self._append(KeepTop.checked(count=count, by=_RANKINGS[evaluator.name.casefold()]))
            self.notes.append(
                "Ranker also sorts the attributes, and Fitbench does not, so a learner that takes "
                "the first of equally good ones may differ from Weka's."
            )
        else:
            advice = "It has CfsSubsetEval, InfoGainAttributeEval and GainRatioAttributeEval."
            raise scheme.lacking(evaluator.name, advice)
        evaluator.finish()
        search.finish()

    def _add_cfs(self, evaluator: Scheme, search: Scheme) -> None:
        evaluator.ignore("-P", "-E")  # how many threads
        evaluator.flag("-Z")
        search.require("BestFirst")
        search.only("-D", 1)
        search.only("-N", 5)
        search.ignore("-S")  # the size of a cache
        if any(each.learns for each in self.filters):
            raise InputError(
                "Fitbench selects by CfsSubsetEval before any filter that learns, and not after it."
            )
        self.recipe = self.recipe.changed(choosing=self.recipe.choosing.changed(select="cfs"))

    def _add_costs(self, scheme: Scheme) -> None:
        scheme.ignore("-S")
        matrix = scheme.text("-cost-matrix")
        if not matrix:
            raise InputError(
                'Give CostSensitiveClassifier its costs, as in -cost-matrix "[0 1; 5 0]".'
            )
        labels = self.recipe.preparation.apply(self.source()).class_attribute.labels
        rows = [row.replace(",", " ").split() for row in matrix.strip("[] ").split(";")]
        if {len(rows), *map(len, rows)} != {len(labels)}:
            raise InputError(
                f"The cost matrix needs a row and a column for each of the {len(labels)} classes."
            )
        way = "probabilities" if scheme.flag("-M") else "weights"
        if way == "probabilities":
            self.notes.append(
                "Fitbench calibrates the probabilities before it takes the cheapest answer, and "
                "Weka's -M does not, so the numbers will not be Weka's exactly."
            )
        costs = Costs.checked(table=dict(zip(labels, rows, strict=True)), aware=True, way=way)
        self.recipe = self.recipe.changed(costs=costs)
