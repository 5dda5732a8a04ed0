"""A small tree as boxes: how large each node's box is on the stage, and where Graphviz puts it."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from gbdt_app.lesson.lesson import Lesson
from gbdt_app.lesson.maths.arithmetic import stated_parts
from gbdt_app.lesson.maths.figures import NodeFigures
from gbdt_app.lesson.maths.printing import Parts, as_text
from gbdt_app.lesson.panes.tree import TreeNode, TreeState
from gbdt_app.render.markup import parts_html
from gbdt_app.render.measure import em_width, wrapped
from gbdt_app.render.scenes.layout import GAP, Graphviz, Point, extent, lay_out
from gbdt_app.render.scenes.table import class_places
from gbdt_engine._inspect import Floats, Indices

# These are in pixels, at the player's type size for trees.
_EM, _LINE, _PAD, _FOOT = 15, 18, 7, 25
_TOKEN_SLOT, _DOT_SLOT = (34, 45), (9, 9)
_TOKEN, _FEW, _LARGEST_OF_FEW, _LARGEST_OF_MANY = 22, 14, 2.2, 1.7
_ROOM = 530  # across the pane on a projector, beside the sidebar
_WIDEST_QUESTION = 12  # em
_DOTS = 64
_COUNTS_A_LINE = 3

Json = dict[str, Any]


def _width(parts: Parts) -> float:
    return _EM * em_width(as_text(parts))


def _token_sizes(weights: Floats) -> list[float]:
    """Returns scales that make area follow weight, with none too small to read or too large for the tree."""
    largest = _LARGEST_OF_FEW if len(weights) <= _FEW else _LARGEST_OF_MANY
    unit = max(weights.min(), weights.max() / largest**2)
    return [round(max(math.sqrt(weight / unit), 1.0), 2) for weight in weights.tolist()]


def counts_in(lesson: Lesson, node: NodeFigures, rows: Indices, later: int = 0) -> list[float]:
    """Returns, by class, how many rows there are where rows are tokens, or else how much they weigh."""
    return NodeFigures.amounts(node, rows) if lesson.rows.are_tokens else node.amounts(rows, later)


def as_boxes(
    nodes: Mapping[str, TreeNode], graphviz: Graphviz, is_brief: bool, was: Mapping[str, str]
) -> Json:
    return _Boxes(nodes, is_brief, was).part(graphviz)


@dataclass
class _Boxes:
    nodes: Mapping[str, TreeNode]
    is_brief: bool
    was: Mapping[str, str]

    def __post_init__(self) -> None:
        nodes = self.nodes
        self.lesson = lesson = nodes[""].lesson
        self.ends = [node.figures for path, node in self.nodes.items() if f"{path}y" not in self.nodes]
        self.has_tokens, root = lesson.rows.are_tokens and not self.is_brief, nodes[""].figures
        self.is_reweighted = root.later_caption(root.rows[0]) is not None
        # A token has a caption and a size for each state of the tree in which they differ.
        states: dict[str, TreeState] = {"own": "growing"}
        if not lesson.formulas.takes_newton_step:
            states["inLeaf"] = "finished"
        if self.is_reweighted:
            states["later"] = "reweighted"
        rows = root.rows.tolist() if self.has_tokens else []
        self.looks: dict[int, Json] = {row: {} for row in rows}
        widest, largest = 0.0, 1.0
        for name, state in states.items() if rows else ():
            weights = root.sizes(int(state == "reweighted"))[rows]
            for row, size in zip(rows, _token_sizes(weights), strict=True):
                parts = figure.shown.marked if (figure := nodes[""].row_figure(row, state)) else ()
                self.looks[row][name] = {"caption": parts_html(parts), "size": size}
                widest, largest = max(widest, _width(parts)), max(largest, size)
        across, down = (round(side + _TOKEN * (largest - 1)) for side in _TOKEN_SLOT)
        across = max(across - 6 if largest > 1 else across, round(widest + 8), _TOKEN_SLOT[0])
        self.slot = (across, down) if self.has_tokens else _DOT_SLOT
        self.rows_a_dot = math.ceil(sum(root.amounts(root.rows)) / _DOTS)

    def part(self, graphviz: Graphviz) -> Json:
        leaves = {path: self._leaf(node) for path, node in self.nodes.items()}
        questions = {
            path: self._question(self.nodes[path]) for path in self.nodes if f"{path}y" in self.nodes
        }
        across = self._tokens_across(leaves)
        sizes = {path: question["size"] for path, question in questions.items()}
        sizes |= {end.path: self._leaf_size(leaves[end.path], across) for end in self.ends}
        layout, classes = lay_out(sizes, graphviz), class_places(self.lesson)
        nodes = [
            {"path": path, "top": layout.tops[path], "size": sizes[path], "edge": layout.edges.get(path)}
            | {"leaf": leaves[path], "question": questions.get(path)}
            for path in self.nodes
        ]
        ends = {row: end.path for end in self.ends for row in end.rows if self.has_tokens}
        tokens = [
            {"row": row, "class": int(classes[row]), "path": ends[row], **looks}
            for row, looks in self.looks.items()
        ]
        metrics = {"slot": self.slot, "line": _LINE, "pad": _PAD, "foot": _FOOT, "gap": GAP}
        rows_a_dot = 0 if self.has_tokens or self.is_brief else self.rows_a_dot
        return metrics | {
            "size": extent(layout, sizes),
            "nodes": nodes,
            "tokens": tokens,
            "rowsADot": rows_a_dot,
        }

    def _question(self, node: TreeNode) -> Json:
        facts, lines = node.question_lines(not self.is_brief), wrapped(node.question, _WIDEST_QUESTION)
        # A pruned split ends as a leaf, and it is that leaf which says what it was.
        text = None if node.figures.split.pruned else self.was.get(node.figures.path)
        was = wrapped(text, _WIDEST_QUESTION + 3) if text else []
        widths = [
            *(1.04 * _width((line,)) for line in lines),
            *map(_width, facts),
            *(_width((line,)) for line in was),
        ]
        return {
            "lines": lines,
            "facts": [*map(parts_html, facts)],
            "was": was,
            "answers": node.answers,
            "size": (round(max(widths) + 2 * _PAD + 2), _LINE * len(widths) + 12),
        }

    def _leaf(self, shown: TreeNode) -> Json:
        lesson, node, output = self.lesson, shown.figures, shown.output(self.is_brief)
        facts: list[Parts] = []
        counts: list[float] = []
        if not self.is_brief:
            counts = counts_in(lesson, node, node.rows)
            facts = [stated_parts(*fact) for fact in shown.facts("growing", self.has_tokens, is_terse=True)]
        tallies = self._tallies(counts)
        widths = [sum(tallies[at : at + _COUNTS_A_LINE]) - 5 for at in range(0, len(tallies), _COUNTS_A_LINE)]
        least = round(max([*widths, *map(_width, facts), 1.04 * _width(output), 40]) + 2 * _PAD)
        was = (
            wrapped(text, max(least / _EM - 1, 7))
            if shown.letter and (text := self.was.get(node.path))
            else []
        )
        return {
            "counts": counts,
            "facts": [*map(parts_html, facts)],
            "was": was,
            "output": parts_html(output),
            "later": counts_in(lesson, node, node.rows, 1) if self.is_reweighted and counts else counts,
            "least": max([least, *(round(_width((line,))) + 2 * _PAD for line in was)]),
        }

    def _tallies(self, counts: list[float]) -> list[float]:
        """Returns the width of each class's count, with its mark and the gap to the next."""
        unit = self.lesson.figures.weight_unit
        present = [] if self.has_tokens else [f"00{unit}" if unit else f"{n:,}" for n in counts if n]
        return [_width((count,)) + 18 for count in present]

    def _members(self, leaf: Json) -> int:
        """Counts a leaf's tokens or dots. Each class's last dot may stand for fewer rows than the others."""
        each = 1 if self.has_tokens else self.rows_a_dot
        return max(sum(math.ceil(count / each) for count in leaf[when]) for when in ("counts", "later"))

    def _tokens_across(self, leaves: dict[str, Json]) -> int:
        """Returns how many tokens or dots a leaf may have side by side, if the tree is to fit its pane."""

        def width(across: int) -> float:
            return sum(self._leaf_size(leaves[end.path], across)[0] + GAP for end in self.ends)

        fullest = max(len(end.rows) for end in self.ends)
        choices = [math.ceil(fullest / lines) for lines in range(1, 4)] if self.has_tokens else [16, 13, 10]
        return next((across for across in choices if width(across) <= _ROOM), choices[-1])

    def _leaf_size(self, leaf: Json, most_across: int) -> Point:
        """Returns a leaf's width and height. `web/player/panes/trays.js` fills a leaf by the same rule."""
        members = self._members(leaf)
        width = max(leaf["least"], min(members, most_across) * self.slot[0] + 2 * _PAD)
        lines = math.ceil(members / ((width - 2 * _PAD) // self.slot[0] or 1))
        tallies = 0 if self.has_tokens else math.ceil(np.count_nonzero(leaf["counts"]) / _COUNTS_A_LINE)
        text = _LINE * (tallies + len(leaf["facts"]) + len(leaf["was"]))
        return width, lines * self.slot[1] + text + 2 * _PAD + _FOOT
