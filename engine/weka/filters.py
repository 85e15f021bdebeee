"""Weka's filters as ours."""

from collections.abc import Callable

from fitbench.engine.core.errors import InputError
from fitbench.engine.data.table import Attribute, Kind
from fitbench.engine.filters.base import Filter
from fitbench.engine.filters.columns import ChangeType, Remove
from fitbench.engine.filters.learned import Discretise, FillMissing, Normalise, Standardise
from fitbench.engine.filters.rows import RemoveDuplicates, SampleRows
from fitbench.engine.filters.words import Words
from fitbench.engine.weka.scheme import Scheme

Attributes = Callable[[], tuple[Attribute, ...]]
"""Those that a filter is given. They are asked for only if a scheme names some by position."""

_ALL = "first-last"
_DELIMITERS = " \r\n\t.,;:'\"()?!"


def filters_from(scheme: Scheme, attributes: Attributes) -> list[Filter]:
    """The filters that do what one of Weka's does."""
    translate = next((each for name, each in _BY_NAME.items() if scheme.is_named(name)), None)
    if translate is None:
        known = ", ".join([*_BY_NAME, "AttributeSelection", "MultiFilter"])
        raise InputError(f"Fitbench has no {scheme.name}. Of Weka's filters it has {known}.")
    filters = translate(scheme, attributes)
    scheme.finish()
    return filters


def is_filter(scheme: Scheme) -> bool:
    """Whether the scheme is a filter's, and not a classifier's."""
    names = *_BY_NAME, "AttributeSelection", "MultiFilter"
    return "filters." in scheme.full_name or any(map(scheme.is_named, names))


def _chosen(scheme: Scheme, attributes: Attributes, ranges: str) -> list[Attribute]:
    """Those within ranges such as “1,3-last”; or, with -V, the others."""
    among = attributes()
    places = {"first": 1, "last": len(among)} | {str(n): n for n in range(1, len(among) + 1)}
    inside: set[int] = set()
    for part in filter(None, ranges.replace(" ", "").split(",")):
        ends = [places.get(end, 0) for end in part.split("-")]
        if len(ends) > 2 or not all(ends):
            raise InputError(
                f"{scheme.name}'s range “{part}” does not fit the data's {len(among)} attributes."
            )
        inside.update(range(min(ends), max(ends) + 1))
    is_inverted = scheme.flag("-V")
    return [each for number, each in enumerate(among, 1) if (number in inside) != is_inverted]


def _names(scheme: Scheme, attributes: Attributes) -> tuple[str, ...]:
    """For a filter in which no names stand for all the attributes."""
    ranges = scheme.text("-R", _ALL)
    if ranges == _ALL:
        return ()
    names = tuple(each.name for each in _chosen(scheme, attributes, ranges))
    if not names:
        raise InputError(f"{scheme.name}'s range “{ranges}” leaves it no attribute to work on.")
    return names


def _remove(scheme: Scheme, attributes: Attributes) -> list[Filter]:
    removed = _chosen(scheme, attributes, scheme.text("-R"))
    return [Remove(names=tuple(each.name for each in removed))] if removed else []


def _to_nominal(kind: Kind, default: str) -> Callable[[Scheme, Attributes], list[Filter]]:
    def translate(scheme: Scheme, attributes: Attributes) -> list[Filter]:
        chosen = _chosen(scheme, attributes, scheme.text("-R", default))
        return [ChangeType(name=each.name) for each in chosen if each.kind is kind]

    return translate


def _normalize(scheme: Scheme, attributes: Attributes) -> list[Filter]:
    scheme.only("-S", 1)
    scheme.only("-T", 0)
    return [Normalise()]


def _discretize(scheme: Scheme, attributes: Attributes) -> list[Filter]:
    scheme.ignore("-precision")  # of the bins' labels
    scheme.flag("-Y")
    names = _names(scheme, attributes)
    if "supervised" in scheme.full_name.split("."):
        return [Discretise(names=names, way="entropy")]
    if "unsupervised" not in scheme.full_name.split("."):
        raise InputError(
            "Weka has two filters called Discretize. Write supervised.attribute.Discretize or "
            "unsupervised.attribute.Discretize."
        )
    scheme.only("-M", -1)
    way = "frequency" if scheme.flag("-F") else "width"
    return [Discretise.checked(names=names, way=way, bins=scheme.number("-B", 10))]


def _resample(scheme: Scheme, attributes: Attributes) -> list[Filter]:
    scheme.only("-B", 0)
    if not scheme.flag("-no-replacement"):
        raise scheme.lacking("drawing with replacement", "Add -no-replacement, or use Bagging.")
    return [SampleRows.checked(percent=scheme.number("-Z", 100), seed=scheme.number("-S", 1))]


def _word_vector(scheme: Scheme, attributes: Attributes) -> list[Filter]:
    for option, default in {"-prune-rate": -1, "-N": 0, "-M": 1}.items():
        scheme.only(option, default)
    scheme.quoted("-stemmer", "NullStemmer").require("NullStemmer")
    scheme.quoted("-stopwords-handler", "Null").require("Null")
    tokenizer, longest = scheme.quoted("-tokenizer", "WordTokenizer"), 1.0
    if tokenizer.is_named("NGramTokenizer"):
        tokenizer.only("-min", 1)
        longest = tokenizer.number("-max", 3)
    else:
        tokenizer.require("WordTokenizer")
    if set(tokenizer.text("-delimiters", _DELIMITERS)) != set(_DELIMITERS):
        raise tokenizer.lacking("-delimiters", "It splits at the default ones.")
    tokenizer.finish()
    size = scheme.number("-W", 1000)
    words = Words.checked(
        way="weka",
        names=_names(scheme, attributes),
        value="counts" if scheme.flag("-C") else "presence",
        case="lower" if scheme.flag("-L") else None,
        longest=longest,
        size=None if size == 1000 else size,
    )
    return [words]


_BY_NAME: dict[str, Callable[[Scheme, Attributes], list[Filter]]] = {
    "Remove": _remove,
    "NumericToNominal": _to_nominal(Kind.NUMERIC, _ALL),
    "StringToNominal": _to_nominal(Kind.TEXT, "last"),
    "ReplaceMissingValues": lambda *_: [FillMissing()],
    "Normalize": _normalize,
    "Standardize": lambda *_: [Standardise()],
    "Discretize": _discretize,
    "StringToWordVector": _word_vector,
    "RemoveDuplicates": lambda *_: [RemoveDuplicates()],
    "Resample": _resample,
    "AllFilter": lambda *_: [],
}
