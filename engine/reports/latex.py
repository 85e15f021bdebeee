"""Blocks as LaTeX, to paste into a paper. Tables need booktabs, and diagrams TikZ."""

from collections.abc import Sequence

from fitbench.engine.core.blocks import Block
from fitbench.engine.core.chart import Chart
from fitbench.engine.core.diagram import Diagram
from fitbench.engine.core.grid import Grid

_ESCAPES = str.maketrans(
    {mark: "\\" + mark for mark in "&%$#_{}"}
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "[": "{[}",
        "*": "{*}",
        "\n": " ",
        "\r": " ",
        "±": r"$\pm$",
        "×": r"$\times$",
        "≤": r"$\le$",
        "−": "$-$",
        "Ω": r"$\Omega$",
        "α": r"$\alpha$",
        "▲": r"$\uparrow$",
        "▼": r"$\downarrow$",
    }
)
_ANCHORS = {"start": "west", "middle": "center", "end": "east"}


def blocks_as_latex(blocks: Sequence[Block]) -> str:
    """A fragment of a document."""
    parts = ["% Needs \\usepackage{booktabs,tikz}", *map(_block, blocks)]
    return "\n\n".join(parts) + "\n"


def _block(block: Block) -> str:
    if isinstance(block, Chart) and block.figures:
        block = block.figures
    if isinstance(block, Grid):
        return _float("table", _tabular(block), block.title)
    if isinstance(block, Diagram):
        return _float("figure", _picture(block), block.caption)
    return _escaped(block.as_text())


def _float(kind: str, lines: list[str], caption: str) -> str:
    ending = [f"\\caption{{{_escaped(caption)}}}", f"\\end{{{kind}}}"]
    return "\n".join([f"\\begin{{{kind}}}", r"\centering", *lines, *ending])


def _tabular(grid: Grid) -> list[str]:
    header, *rows = (" & ".join(map(_escaped, row)) + r" \\" for row in (grid.header, *grid.rows))
    opening = f"\\begin{{tabular}}{{l{'r' * (len(grid.header) - 1)}}}"
    return [opening, r"\toprule", header, r"\midrule", *rows, r"\bottomrule", r"\end{tabular}"]


def _picture(diagram: Diagram) -> list[str]:
    lines = [r"\begin{tikzpicture}[x=0.55pt, y=-0.7pt, font=\footnotesize]"]
    for stroke in diagram.strokes:
        path = " -- ".join(f"({x:.1f}, {y:.1f})" for x, y in stroke.points)
        lines.append(f"\\draw[line width={stroke.width / 2:g}pt] {path};")
    for word in diagram.words:
        place = f"[anchor={_ANCHORS[word.anchor]}] at ({word.x:.1f}, {word.y:.1f})"
        lines.append(f"\\node{place} {{{_escaped(word.text)}}};")
    return [*lines, r"\end{tikzpicture}"]


def _escaped(text: str) -> str:
    return text.translate(_ESCAPES)
