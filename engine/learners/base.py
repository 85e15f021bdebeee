"""What every learner provides. A learner is its settings, and may hold other learners."""

from abc import abstractmethod
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Annotated, Any, ClassVar, NamedTuple, Self

from pydantic import BeforeValidator, PlainSerializer, model_validator

from fitbench.engine.core.arrays import Floats
from fitbench.engine.core.cache import shared_work
from fitbench.engine.core.cancelling import check_cancelled
from fitbench.engine.core.errors import InputError
from fitbench.engine.core.libraries import load_libraries
from fitbench.engine.core.settings import Settings
from fitbench.engine.data.cells import too_large_to_fill_in
from fitbench.engine.data.sample import Sample
from fitbench.engine.learners.model import Model
from fitbench.engine.metrics.costs import unit_costs


@dataclass(frozen=True)
class Context:
    """All that a fit may know besides its training rows."""

    seed: int
    costs: Floats  # true classes × actions, the last action being “no answer”
    positive: int  # the class to find
    is_shown: bool = False  # the user will see this model, so it may keep how it came about
    check_cancelled: Callable[[], None] = check_cancelled  # call it between fits
    shared: Callable[..., Any] = shared_work  # what folds work out once, such as sorted columns

    @classmethod
    def plain(cls, sample: Sample, seed: int = 1) -> "Context":
        """With equal costs, and the last class as the positive one."""
        classes = len(sample.labels)
        return cls(seed, unit_costs(classes), classes - 1)

    def inner(self, seed: int | None = None) -> "Context":
        """For a fit that nobody will look at, such as an inner fold's. It checks for a cancel."""
        self.check_cancelled()
        seed = self.seed if seed is None else seed
        return Context(seed, self.costs, self.positive, False, self.check_cancelled, self.shared)


class Tags(NamedTuple):
    """What a learner can take."""

    sparse: bool = False  # a sparse table, without filling in its zeros
    weights: bool = True  # rows of unequal weight, natively; boosting draws rows for the others
    any_order: bool = True  # if not, it gets each fold's rows in the order that Weka gives them


@dataclass(frozen=True)
class Caution:
    """What a user should know before starting, and a learner that avoids the trouble."""

    message: str
    alternative: "Learner"


_KINDS: dict[str, type["Learner"]] = {}


class Learner(Settings):
    """A way to learn a model. The window imports these, so heavy libraries load in `fit`.

    A setting of type `AnyLearner` or `Learners` holds inner learners. Their settings have dotted
    paths, such as `base.confidence` and `members.2.k`.
    """

    own_tags: ClassVar[Tags] = Tags()
    weka_name: ClassVar[str] = ""  # of its nearest counterpart in Weka
    libraries: ClassVar[tuple[str, ...]] = ()  # that `fit` imports

    @abstractmethod
    def fit(self, sample: Sample, context: Context) -> Model:
        """Learn from the rows, some of which may have no class."""

    @property
    def name(self) -> str:
        """A few words for the run list."""
        return self.title

    @property
    def children(self) -> dict[str, "Learner"]:
        """The learners that this one holds, by their paths."""
        found = {}
        for key, value in self:
            if isinstance(value, Learner):
                found[key] = value
            elif isinstance(value, tuple):
                for number, member in enumerate(value, 1):
                    if isinstance(member, Learner):
                        found[f"{key}.{number}"] = member
        return found

    @property
    def tags(self) -> Tags:
        """What this learner and all those within it can take."""
        tags = [self.own_tags, *(child.tags for child in self.children.values())]
        return Tags(*(all(flags) for flags in zip(*tags, strict=True)))

    @property
    def complexity(self) -> dict[str, tuple[float, ...]]:
        """This learner's settings that govern overfitting, with values from simple to complex."""
        return {}

    def fits(self, attributes: int) -> int:
        """About how many plain models one call of `fit` trains."""
        return sum(child.fits(attributes) for child in self.children.values()) or 1

    def refusal(self, sample: Sample) -> str:
        """Why it cannot take these rows and what would mend that, or "". Asked before Start."""
        if sample.table.is_sparse and not self.own_tags.sparse:
            problem = too_large_to_fill_in(len(sample), len(sample.table.inputs))
            if problem:
                return problem
        refusals = (child.refusal(sample) for child in self.children.values())
        return next(filter(None, refusals), "")

    def caution(self, sample: Sample) -> Caution | None:
        """A reason to think again before learning from these rows. Quick enough for the window."""
        for path, child in self.children.items():
            if caution := child.caution(sample):
                return Caution(caution.message, self.at(path, caution.alternative))
        return None

    def warm_up(self) -> None:
        """Load what `fit` needs, in an idle worker, so that the first run does not wait."""
        load_libraries(*self.libraries)
        for child in self.children.values():
            child.warm_up()

    def unrestrained(self, path: str) -> Self:
        """The learner whose fitting graph over this setting runs all the way to overfitting."""
        for own, child in self.children.items():
            if path.startswith(f"{own}."):
                return self.at(own, child.unrestrained(path.removeprefix(f"{own}.")))
        return self

    def at(self, path: str, value: Any) -> Self:
        """This learner with one setting changed."""
        return self.with_paths({path: value})

    def with_paths(self, values: Mapping[str, Any]) -> Self:
        """This learner with some settings changed, its inner learners' included."""
        learner = self.changed(**{key: value for key, value in values.items() if "." not in key})
        inner = defaultdict[str, dict[str, Any]](dict)
        for path, value in values.items():
            if path in learner.children and "." in path:
                learner = learner._holding(path, value)
            elif "." in path:
                owner = learner._owner_of(path)
                inner[owner][path.removeprefix(f"{owner}.")] = value
        for owner, changes in inner.items():
            learner = learner._holding(owner, learner.children[owner].with_paths(changes))
        return learner

    def lines(self) -> Iterator[tuple[str, str]]:
        yield from super().lines()
        for path, child in self.children.items():
            number = path.partition(".")[2]  # members may be of one kind
            owner = f"{child.title} ({number})" if number else child.title
            for label, value in child.lines():
                yield f"{owner}: {label[0].lower()}{label[1:]}", value

    def _owner_of(self, path: str) -> str:
        for owner in self.children:
            if path.startswith(f"{owner}."):
                return owner
        held = ", ".join(self.children) or "no other learner"
        raise InputError(f"There is no setting “{path}”. {self.title} holds {held}.")

    def _holding(self, path: str, child: Any) -> Self:
        key, _, number = path.partition(".")
        if not number:
            return self.changed(**{key: child})
        members = list(getattr(self, key))
        members[int(number) - 1] = child
        return self.changed(**{key: members})

    def changed(self, **values: Any) -> Self:
        """A copy with these values. Settings that then no longer apply return to their defaults."""
        conditional = {key for key, display in self.displays().items() if display.when}
        kept = {key: value for key, value in self if key not in conditional}
        learner = self.checked(**{**kept, **values})
        for key in self.displays():
            if key in conditional and key not in values and learner.applies(key):
                learner = learner.model_copy(update={key: getattr(self, key)})
        return learner

    @model_validator(mode="after")
    def _refuse_settings_without_effect(self) -> Self:
        declared = type(self).model_fields
        for key, display in self.displays().items():
            if not self.applies(key) and getattr(self, key) != declared[key].default:
                needs = " and ".join(
                    f"{other} is {' or '.join(str(value) for value in allowed)}"
                    for other, allowed in display.when.items()
                )
                raise ValueError(f"{key} has no effect unless {needs.replace('None', 'unset')}.")
        return self

    @classmethod
    def __pydantic_init_subclass__(cls, **keywords: Any) -> None:
        if "kind" in cls.model_fields:
            _KINDS[cls.model_fields["kind"].default] = cls


def _learner_from(given: Any) -> Any:
    """A learner is given as itself, as its kind, or as a mapping of its kind and settings."""
    if isinstance(given, str):
        given = {"kind": given.strip()}
    if not isinstance(given, Mapping):
        return given
    if given.get("kind") not in list(_KINDS):
        raise ValueError(f"its kind should be one of {', '.join(_KINDS)}")
    return _KINDS[given["kind"]].model_validate(given)


def _as_mapping(learner: Learner) -> dict[str, Any]:
    return learner.model_dump(mode="json")


def _split_at_commas(given: Any) -> Any:
    return given.split(",") if isinstance(given, str) else given


AnyLearner = Annotated[Learner, BeforeValidator(_learner_from), PlainSerializer(_as_mapping)]
"""The type of a setting that holds a learner."""

Learners = Annotated[tuple[AnyLearner, ...], BeforeValidator(_split_at_commas)]
"""The type of a setting that holds several."""
