"""Figures for the HTML report, drawn without Qt."""

from collections.abc import Sequence
from html import escape

import numpy as np

from fitbench.engine.core.colours import class_hex
from fitbench.engine.learners.tree.layout import tidy_layout
from fitbench.engine.learners.tree.structure import Tree
from fitbench.engine.metrics.curves import Line

MOST_NODES = 200
_LEFT, _TOP, _WIDTH, _HEIGHT = 52, 10, 330, 270
_LETTER, _LEVEL, _BOX = 6.8, 62, 24


def _svg(left: float, width: float, height: float, title: str, parts: list[str]) -> str:
    size = (
        f'width="{width:.0f}" height="{height:.0f}" viewBox="{left:.0f} 0 {width:.0f} {height:.0f}"'
    )
    return f'<svg {size} role="img" aria-label="{escape(title)}">{"".join(parts)}</svg>'


def _text(x: float, y: float, text: str, more: str = "") -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" {more}>{escape(text)}</text>'


def line_plot(
    x_title: str, y_title: str, lines: Sequence[tuple[str, Line]], log_x: bool = False
) -> str:
    scale = np.log if log_x else np.asarray
    all_x, all_y = (np.concatenate([line[axis] for _, line in lines]) for axis in (0, 1))
    if not len(all_x):
        return ""
    low, high = scale(all_x.min()), scale(all_x.max())
    top, bottom = max(np.ceil(all_y.max() / 5) * 5 if all_y.max() > 1 else 1, 1), _TOP + _HEIGHT
    parts = [f'<rect x="{_LEFT}" y="{_TOP}" width="{_WIDTH}" height="{_HEIGHT}" class="frame"/>']
    for share in np.linspace(0, 1, 6):
        x = low + share * (high - low)
        tick = f"{float(f'{np.exp(x) if log_x else x:.2g}'):g}"
        parts.append(_text(_LEFT + share * _WIDTH, bottom + 16, tick))
        parts.append(
            _text(_LEFT - 6, bottom - share * _HEIGHT + 4, f"{share * top:g}", 'class="end"')
        )
    parts.append(_text(_LEFT + _WIDTH / 2, bottom + 34, x_title))
    parts.append(_text(-_TOP - _HEIGHT / 2, 12, y_title, 'transform="rotate(-90)"'))
    for number, (name, (x, y)) in enumerate(lines):
        across = _LEFT + (scale(x) - low) / (high - low or 1) * _WIDTH
        points = " ".join(map("{:.1f},{:.1f}".format, across, bottom - y / top * _HEIGHT))
        colour, key = class_hex(number), bottom + 46 + 16 * number
        parts.append(f'<polyline points="{points}" stroke="{colour}"/>')
        parts.append(f'<rect x="{_LEFT}" y="{key}" width="10" height="10" fill="{colour}"/>')
        parts.append(_text(_LEFT + 16, key + 9, _short(name, 48), 'class="start"'))
    return _svg(0, _LEFT + _WIDTH + 20, bottom + 50 + 16 * len(lines), y_title, parts)


def tree_picture(tree: Tree) -> str:
    """As many whole levels as stay within MOST_NODES."""
    deepest = max(int((np.cumsum(np.bincount(tree.depths)) <= MOST_NODES).sum()) - 1, 0)

    def shown(node: int) -> range:
        return tree.children(node) if tree.depths[node] < deepest else range(0)

    def title(node: int) -> str:
        if not tree.widths[node]:
            return _short(tree.leaf_text(node), 40)
        return _short(tree.attribute_name(node), 40) + ("" if shown(node) else " …")

    def condition(node: int) -> str:
        return _short(tree.condition(node), 30) if node else ""

    def room(node: int) -> float:
        return _LETTER * max(len(title(node)), len(condition(node))) + 22

    places, edges, boxes = tidy_layout(shown, room), [], []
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


def _short(text: str, most: int) -> str:
    return text if len(text) <= most else f"{text[: most // 2]}…{text[1 - most // 2 :]}"
