"""A table's attributes, in words."""

from fitbench.engine.core.grid import Grid
from fitbench.engine.core.numbers import counted, trimmed
from fitbench.engine.data.statistics import Statistics, statistics_of
from fitbench.engine.data.table import Attribute, Kind, Table


def table_heading(table: Table) -> str:
    """One line: its name, size and class."""
    size = f"{counted(len(table), 'row')}, {counted(len(table.attributes), 'attribute')}"
    return f"{table.name}: {size}; the class is {table.class_attribute.name}"


def figure_text(attribute: Attribute, value: float) -> str:
    """A derived figure, such as a mean, in the attribute's own terms."""
    return attribute.text(float(f"{value:.6g}") if attribute.kind is Kind.NUMERIC else value)


def attribute_grid(table: Table) -> Grid:
    """Each attribute's type, role and figures."""
    rows, inputs = [], set(table.inputs)
    for index, attribute in enumerate(table.attributes):
        found = statistics_of(table, index)
        roles = {table.class_index: "class", table.group_index: "group"}
        role = roles.get(index, "input" if index in inputs else "left out")
        spread = ["", "", ""]
        if found.label_weights is None:
            spread = [*map(attribute.text, (found.minimum, found.maximum))]
            spread.append(figure_text(attribute, found.mean))
        counts = map(str, (found.missing, found.distinct))
        rows.append([attribute.name, attribute.kind.value, role, *counts, *spread])
    header = ["Attribute", "Type", "Role", "Missing", "Distinct", "Minimum", "Maximum", "Mean"]
    return Grid("Attributes", header, rows)


def figures_grid(attribute: Attribute, found: Statistics) -> Grid:
    """One attribute's figures, in a single row."""
    cells = {
        "Missing": f"{found.missing:,}",
        "Distinct": f"{found.distinct:,}",
        "Unique": f"{found.unique:,}",
    }
    if found.label_weights is None:
        spread = {"Minimum": found.minimum, "Maximum": found.maximum, "Mean": found.mean}
        cells |= {name: figure_text(attribute, value) for name, value in spread.items()}
        if attribute.kind is Kind.NUMERIC:
            cells["Std. dev."] = figure_text(attribute, found.deviation)
    elif found.distinct:
        most = found.label_weights.argmax()
        cells |= {
            "Commonest": attribute.labels[most],
            "Its rows": trimmed(found.label_weights[most], 2),
        }
    return Grid(attribute.name, list(cells), [list(cells.values())])
