"""A Bayesian network as the user sees it: its nodes, its arcs and each node's table."""

from dataclasses import dataclass
from math import prod
from typing import ClassVar

import numpy as np

from fitbench.engine.core.arrays import Floats
from fitbench.engine.core.blocks import Block
from fitbench.engine.core.grid import Grid
from fitbench.engine.core.numbers import counted, fixed
from fitbench.engine.core.stored import stored
from fitbench.engine.learners.listing import shortened

MOST_LISTED = 100  # nodes
REPORT_CHARACTERS = 12_000  # of tables
REPORT_ROWS, REPORT_COLUMNS = 40, 10  # of one table


@stored("bayes-node")
@dataclass(frozen=True, eq=False)
class Node:
    """The class or an input, with the probability of each value given its parents' values."""

    name: str
    values: tuple[str, ...]  # labels, or a number's bins
    parents: tuple[int, ...]
    table: Floats  # the parents' combinations, the last parent varying fastest, × `values`


@stored("bayes-graph")
@dataclass(frozen=True, eq=False)
class BayesGraph(Block):
    """The class is the first node, and the inputs follow in their order."""

    title: ClassVar[str] = "Bayesian network"  # type: ignore[misc]
    nodes: tuple[Node, ...]

    def validate(self) -> None:
        """Raise ValueError if a table does not fit its node and that node's parents."""
        for node in self.nodes:
            if not all(0 <= parent < len(self.nodes) for parent in node.parents):
                raise ValueError("an arc comes from no node")
            if node.table.shape != (prod(self.parent_sizes(node)), len(node.values)):
                raise ValueError("a table does not fit its node")

    @property
    def arcs(self) -> int:
        """How many there are, the class's included."""
        return sum(len(node.parents) for node in self.nodes)

    @property
    def size_in_words(self) -> str:
        """Such as “5 nodes, 7 arcs”."""
        return f"{counted(len(self.nodes), 'node')}, {counted(self.arcs, 'arc')}"

    def parent_sizes(self, node: Node) -> list[int]:
        """The number of values of each of the node's parents."""
        return [len(self.nodes[parent].values) for parent in node.parents]

    def formula(self, node: Node) -> str:
        """Such as “P(windy | play, outlook)”."""
        given = ", ".join(shortened(self.nodes[parent].name) for parent in node.parents)
        name = shortened(node.name)
        return f"P({name} | {given})" if given else f"P({name})"

    def grid(self, node: Node, most_rows: int, most_columns: int) -> Grid:
        """The node's table, or its first rows and columns. The title then says so."""
        parents = [self.nodes[parent] for parent in node.parents]
        shown = node.table[:most_rows, :most_columns]
        rows = []
        for row, probabilities in enumerate(shown):
            codes = np.unravel_index(row, self.parent_sizes(node))
            given = [parent.values[code] for parent, code in zip(parents, codes, strict=True)]
            rows.append([*given, *map(fixed, probabilities)])
        title = self.formula(node)
        if shown.shape != node.table.shape:
            title += ", the first {:,} × {:,} of {:,} × {:,}".format(
                *shown.shape, *node.table.shape
            )
        return Grid(
            title, [*(parent.name for parent in parents), *node.values[:most_columns]], rows
        )

    def as_text(self, most_lines: int | None = None) -> str:
        """The arcs, and as many of the tables as suit a report."""
        lines = [f"{self.size_in_words}. A class scores the product of:"]
        lines += [f"  {self.formula(node)}" for node in self.nodes[:MOST_LISTED]]
        if len(self.nodes) > MOST_LISTED:
            lines.append(f"  … further nodes not shown: {len(self.nodes) - MOST_LISTED:,}")
        parts, room = ["\n".join(lines)], REPORT_CHARACTERS
        for shown, node in enumerate(self.nodes):
            grid = self.grid(node, REPORT_ROWS, REPORT_COLUMNS)
            text = f"{grid.title}\n{grid.as_text()}"
            room -= len(text)
            if room < 0:
                parts.append(f"… further tables not shown: {len(self.nodes) - shown:,}")
                break
            parts.append(text)
        return "\n\n".join(parts)
