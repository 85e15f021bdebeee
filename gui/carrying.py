"""Carrying the roles, edits and filters that were chosen for one table over to another."""

from dataclasses import dataclass
from typing import Any

from fitbench.engine.core.errors import InputError
from fitbench.engine.data.classes import positive_class
from fitbench.engine.data.origin import source_file
from fitbench.engine.data.table import Table
from fitbench.engine.filters.following import followed
from fitbench.engine.filters.formulas.column import Formula
from fitbench.engine.filters.preparation import Preparation
from fitbench.engine.recipe import Recipe


@dataclass(frozen=True)
class Data:
    """A data set as read, how it is prepared, and the table that this gives."""

    source: Table
    preparation: Preparation
    table: Table

    @classmethod
    def of(cls, source: Table, preparation: Preparation | None = None) -> "Data":
        """Prepare a table that was just read; by default, as its file has it."""
        prepared = (preparation or Preparation()).prepare(source)
        return cls(source, prepared.preparation, prepared.table)


def carry_over(old: Data, onto: Data) -> tuple[Data, list[str]]:
    """`onto` prepared as `old` was, and a phrase for each choice that no longer fits.

    Columns that `old` lacks keep the roles that they have in `onto`, so that a group or a leak
    which the user has dealt with there stays dealt with.
    """
    wanted, source = old.preparation, onto.source
    if source is not old.source:  # an old project's exemption holds for its own data alone
        wanted = wanted.changed(finds_leaks=True)
    trial = _Trial(source, wanted.changed(**_roles_of_new_columns(old, onto), filters=(), edits=()))
    is_same_file = source_file(old.source) == source_file(source)
    for edit in wanted.edits:
        moved = followed(edit, old.source, source)
        if moved is None:
            trial.misfits.append(f"“{edit.summary}”, whose row has changed or gone")
        else:
            trial.attempt(f"“{edit.summary}”", edits=(*trial.preparation.edits, moved))

    # A formula's column has no role until the formula is there.
    made = {each.name for each in wanted.filters if isinstance(each, Formula)} - _names(source)

    # A role that was left to the file must not move to another column unseen.
    target = old.table.class_attribute.name
    is_chosen = wanted.class_name or (is_same_file and target != source.class_attribute.name)
    if is_chosen and target not in made:
        trial.attempt(f"the class “{target}”", class_name=target)
    group = _group_name(old.table)
    if wanted.group is not None:
        if wanted.group not in made and (wanted.group or not trial.preparation.group):
            trial.attempt(f"the groups by “{wanted.group}”", group=wanted.group)
    elif is_same_file and group and group != _group_name(trial.preparation.apply(source)):
        trial.attempt(f"the groups by “{group}”", group=group)

    names = _names(source)
    ticks = {name: is_used for name, is_used in wanted.in_use.items() if name in names}
    gone = [name for name in wanted.in_use if name not in names and name not in made]
    trial.misfits += [f"the choice for “{name}”" for name in gone]
    if ticks:
        trial.attempt("the choice of attributes", in_use=trial.preparation.in_use | ticks)
    for each in wanted.filters:
        trial.attempt(f"the filter “{each.summary}”", filters=(*trial.preparation.filters, each))
        if isinstance(each, Formula) and each.name in made:
            _carry_roles(each.name, wanted, trial)
    if wanted.positive is not None:
        trial.attempt(f"the positive class “{wanted.positive}”", positive=wanted.positive)
    elif onto.preparation.positive and onto.table.class_attribute.name not in _names(old.source):
        positive = onto.preparation.positive
        trial.attempt(f"the positive class “{positive}”", positive=positive)
    return Data.of(source, trial.preparation), trial.misfits


def misfit_costs(recipe: Recipe, table: Table) -> list[str]:
    """A phrase for the recipe's cost table, if that is for other classes than this table's."""
    fits = recipe.costs is None or recipe.costs.fits(table.class_attribute.labels)
    return [] if fits else ["the cost table"]


def _roles_of_new_columns(old: Data, onto: Data) -> dict[str, Any]:
    known = _names(old.source)
    chosen = onto.preparation
    keeps_class = chosen.class_name not in known
    return {
        "class_name": chosen.class_name if keeps_class else None,
        "positive": None,
        "group": chosen.group if chosen.group and chosen.group not in known else None,
        "in_use": {name: is_used for name, is_used in chosen.in_use.items() if name not in known},
    }


def _names(table: Table) -> set[str]:
    return {each.name for each in table.attributes}


def _group_name(table: Table) -> str:
    return "" if table.group_index is None else table.attributes[table.group_index].name


def _carry_roles(name: str, wanted: Preparation, trial: "_Trial") -> None:
    if wanted.class_name == name:
        trial.attempt(f"the class “{name}”", class_name=name)
    if wanted.group == name:
        trial.attempt(f"the groups by “{name}”", group=name)
    if name in wanted.in_use:
        ticks = trial.preparation.in_use | {name: wanted.in_use[name]}
        trial.attempt(f"the choice for “{name}”", in_use=ticks)


class _Trial:
    """A preparation that takes on one change after another, if the table allows it."""

    def __init__(self, source: Table, preparation: Preparation) -> None:
        self._source, self.preparation = source, preparation
        self.misfits: list[str] = []

    def attempt(self, phrase: str, **changes: Any) -> None:
        """Make the changes, or else list the phrase among the misfits."""
        changed = self.preparation.changed(**changes)
        try:
            table = changed.apply(self._source)
            if changed.positive is not None:
                positive_class(table, changed.positive)
        except InputError:
            self.misfits.append(phrase)
        else:
            self.preparation = changed
