"""Figures for the HTML report, drawn without Qt."""

from collections.abc import Callable
from dataclasses import dataclass
from html import escape

import numpy as np

from fitbench.engine.core.arrays import Floats
from fitbench.engine.core.chart import Chart, Series, round_ticks
from fitbench.engine.core.colours import TONES, class_hex
from fitbench.engine.core.diagram import Diagram
from fitbench.engine.learners.bayes.graph import BayesGraph
from fitbench.engine.learners.bayes.layout import laid_out
from fitbench.engine.learners.listing import shortened
from fitbench.engine.learners.tree.layout import tidy_layout
from fitbench.engine.learners.tree.structure import Tree

MOST_NODES = 200
_LEFT, _TOP, _WIDTH, _HEIGHT = 64, 10, 330, 270
_ROW, _LONGEST_ROW_NAME = 22, 56
_LETTER, _LEVEL, _BOX = 6.8, 62, 24


def _svg(left: float, width: float, height: float, title: str, parts: list[str]) -> str:
    size = (
        f'width="{width:.0f}" height="{height:.0f}" viewBox="{left:.0f} 0 {width:.0f} {height:.0f}"'
    )
    return f'<svg {size} role="img" aria-label="{escape(title)}">{"".join(parts)}</svg>'


def _text(x: float, y: float, text: str, more: str = "") -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" {more}>{escape(text)}</text>'


def chart_picture(chart: Chart) -> str:
    """The chart with its axes and legend; nothing, if it has no points."""
    if chart.row_names:
        return _rows_picture(chart)
    all_x = chart.all_x
    all_y = np.concatenate([series.y for series in chart.series])
    if not len(all_x):
        return ""
    across = _Axis.over(all_x.min(), all_x.max(), chart.log_x)
    low, high = chart.y_span or (min(all_y.min(), 0), all_y.max())
    up = _Axis.over(low, high, False)
    bottom = _TOP + _HEIGHT

    def left(x: Floats) -> Floats:
        place = across.place(x)
        return _LEFT + _WIDTH * (1 - place if chart.reverse_x else place)

    def top(y: Floats) -> Floats:
        return bottom - _HEIGHT * up.place(y).clip(0, 1)

    parts = [f'<rect x="{_LEFT}" y="{_TOP}" width="{_WIDTH}" height="{_HEIGHT}" class="frame"/>']
    for tick, x in zip(across.ticks, left(across.ticks), strict=True):
        parts.append(_text(x, bottom + 16, f"{tick:,.10g}"))
    for tick, y in zip(up.ticks, top(up.ticks), strict=True):
        parts.append(_text(_LEFT - 6, y + 4, f"{tick:,.10g}", 'class="end"'))
    parts.append(_text(_LEFT + _WIDTH / 2, bottom + 34, chart.x_title))
    parts.append(_text(-_TOP - _HEIGHT / 2, 12, chart.y_title, 'transform="rotate(-90)"'))
    for series in chart.series:
        parts += _marks(series, left(series.x), top, _colour(series))
    return _with_legend(chart, parts, _LEFT, bottom)


def _rows_picture(chart: Chart) -> str:
    names = [shortened(name, _LONGEST_ROW_NAME) for name in chart.row_names]
    start, bottom = _LETTER * max(map(len, names)) + 12, _TOP + _ROW * len(names)
    across = _Axis.over(chart.all_x.min(), chart.all_x.max(), chart.log_x)
    if chart.log_x and len(chart.log_ticks) <= 9:
        across = _Axis(chart.log_ticks, True)

    def left(x: Floats) -> Floats:
        return start + _WIDTH * across.place(x)

    origin = left(np.array(chart.origin))
    parts = [f'<path d="M{origin:.1f} {_TOP}V{bottom}M{start:.1f} {bottom}h{_WIDTH}"/>']
    for tick, x in zip(across.ticks, left(across.ticks), strict=True):
        parts.append(_text(x, bottom + 16, f"{tick:,.10g}"))
    parts.append(_text(start + _WIDTH, bottom + 34, chart.x_title, 'class="end"'))
    for number, name in enumerate(names):
        parts.append(_text(start - 6, _TOP + _ROW * (number + 0.5) + 4, name, 'class="end"'))
    for series in chart.series:
        middles, fill = _TOP + _ROW * (series.y + 0.5), f'fill="{_colour(series)}"'
        for x, y in zip(left(series.x), middles, strict=True):
            if series.style == "row-bars":
                corners = np.array([origin, x, x, origin]), y + np.array([-7, -7, 7, 7])
                parts.append(f'<polygon points="{_points(*corners)}" {fill}/>')
            else:
                parts.append(f'<circle cx="{x:.1f}" cy="{y:.1f}" r="4" {fill}/>')
        if series.whiskers is not None:
            for ends, y in zip(left(series.whiskers), middles, strict=True):
                if np.isfinite(ends).all():
                    line = _points(ends, np.full(2, y))
                    parts.append(f'<polyline points="{line}" stroke="{TONES["text"]}"/>')
    return _with_legend(chart, parts, start, bottom)


def _with_legend(chart: Chart, parts: list[str], left: float, bottom: float) -> str:
    named, keys = [series for series in chart.series if series.name], []
    for number, series in enumerate(named):
        y, fill = bottom + 46 + 16 * number, _colour(series)
        keys.append(f'<rect x="{left:.0f}" y="{y}" width="10" height="10" fill="{fill}"/>')
        keys.append(_text(left + 16, y + 9, shortened(series.name, 48), 'class="start"'))
    return _svg(0, left + _WIDTH + 20, bottom + 50 + 16 * len(named), chart.title, parts + keys)


def _colour(series: Series) -> str:
    return TONES[series.colour] if isinstance(series.colour, str) else class_hex(series.colour)


@dataclass(frozen=True)
class _Axis:
    """Round ticks, which span the values."""

    ticks: Floats
    is_log: bool

    @classmethod
    def over(cls, low: float, high: float, is_log: bool) -> "_Axis":
        if is_log:
            return cls(10 ** np.arange(np.floor(np.log10(low)), np.ceil(np.log10(high)) + 1), True)
        return cls(round_ticks(low, high), False)

    def place(self, values: Floats) -> Floats:
        scale = np.log if self.is_log else np.asarray
        first, last = scale(self.ticks[[0, -1]])
        return (scale(values) - first) / (last - first)


def _marks(series: Series, x: Floats, top: Callable[[Floats], Floats], colour: str) -> list[str]:
    y, parts = top(series.y), []
    if series.style == "bars":
        outline = _points(x.repeat(2), top(np.pad(series.y.repeat(2), 1)))
        return [f'<polygon points="{outline}" fill="{colour}"/>']
    if series.spread is not None:
        edges = np.append(series.y + series.spread, (series.y - series.spread)[::-1])
        outline = _points(np.append(x, x[::-1]), top(edges))
        parts.append(f'<polygon points="{outline}" fill="{colour}24"/>')
    if series.style != "ring":
        dashes = ' stroke-dasharray="5 4"' if series.style == "dashed" else ""
        parts.append(f'<polyline points="{_points(x, y)}" stroke="{colour}"{dashes}/>')
    dots = {"points": f'r="3" fill="{colour}"', "ring": f'r="8" fill="none" stroke="{colour}"'}
    if series.style in dots:
        places = zip(x, y, strict=True)
        parts += [f'<circle cx="{a:.1f}" cy="{b:.1f}" {dots[series.style]}/>' for a, b in places]
    return parts


def _points(x: Floats, y: Floats) -> str:
    return " ".join(map("{:.1f},{:.1f}".format, x, y))


def diagram_picture(diagram: Diagram) -> str:
    """The diagram's lines and words."""
    parts = []
    for stroke in diagram.strokes:
        points = _points(*np.transpose(stroke.points))
        style = f"stroke: {TONES['text']}; stroke-width: {stroke.width:g}"
        parts.append(f'<polyline points="{points}" style="{style}"/>')
    parts += [
        _text(word.x, word.y + 4, word.text, f'class="{word.anchor}"') for word in diagram.words
    ]
    return _svg(0, diagram.width, diagram.height, diagram.title, parts)


def tree_picture(tree: Tree) -> str:
    """As many whole levels as stay within MOST_NODES."""
    nodes_down_to_level = np.cumsum(np.bincount(tree.depths))
    whole_levels = int(np.count_nonzero(nodes_down_to_level <= MOST_NODES))
    deepest = max(whole_levels - 1, 0)

    def shown(node: int) -> range:
        return tree.children(node) if tree.depths[node] < deepest else range(0)

    def title(node: int) -> str:
        if not tree.widths[node]:
            return shortened(tree.leaf_text(node), 40)
        return shortened(tree.attribute_name(node), 40) + ("" if shown(node) else " …")

    def condition(node: int) -> str:
        return shortened(tree.condition(node), 30) if node else ""

    def room(node: int) -> float:
        return _LETTER * max(len(title(node)), len(condition(node))) + 22

    places = tidy_layout(shown, room)
    edges, boxes = [], []
    for node, (x, level) in places.items():
        y, width = level * _LEVEL + 2, _LETTER * len(title(node)) + 12
        fill = "#fff" if tree.widths[node] else class_hex(tree.answers[node]) + "38"
        shape = f'x="{x - width / 2:.1f}" y="{y}" width="{width:.1f}" height="{_BOX}" rx="5"'
        boxes += [f'<rect {shape} fill="{fill}" stroke="#99a1af"/>', _text(x, y + 16, title(node))]
        if node:
            start, above = places[tree.parents[node]][0], y - _LEVEL + _BOX
            path = f"M{start:.1f} {above}C{start:.1f} {above + 16} {x:.1f} {y - 38} {x:.1f} {y}"
            thickness = 1 + 5 * tree.weights[node] / tree.weights[0]
            edges.append(f'<path d="{path}" stroke-width="{thickness:.1f}"/>')
            boxes.append(_text(x, y - 5, condition(node), 'class="halo"'))
    left = min(x - room(node) / 2 for node, (x, _) in places.items())
    right = max(x + room(node) / 2 for node, (x, _) in places.items())
    return _svg(left, right - left, deepest * _LEVEL + _BOX + 4, "Tree", edges + boxes)


def network_picture(graph: BayesGraph) -> str:
    """A Bayesian network's nodes and arcs, and a note if some are left out."""
    layout = laid_out(graph, lambda text: _LETTER * len(text))
    parts = []
    for arc in layout.arcs:
        start, *rest = (f"{x:.1f} {y:.1f}" for x, y in arc.curve)
        parts.append(f'<path d="M{start}C{" ".join(rest)}" style="stroke: #99a1af"/>')
        parts.append(f'<polygon points="{_points(*np.transpose(arc.head))}" fill="#99a1af"/>')
    for box in layout.boxes.values():
        shape = f'x="{box.left:.1f}" y="{box.top}" width="{box.width:.1f}" height="{box.height}"'
        parts.append(f'<rect {shape} rx="5" fill="#fff" stroke="#99a1af"/>')
        parts.append(_text(box.left + box.width / 2, box.middle + 4, box.text))
    note = f"<p>{layout.note}</p>" if layout.note else ""
    return _svg(0, layout.width, layout.height, graph.title, parts) + note
