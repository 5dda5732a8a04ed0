"""The tree pane: how large each node's box is on the stage, and where Graphviz puts it."""

import math
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from gbdt_app.lesson.lesson import Lesson
from gbdt_app.lesson.maths.arithmetic import stated_parts
from gbdt_app.lesson.maths.figures import NodeFigures
from gbdt_app.lesson.maths.printing import Parts, as_text
from gbdt_app.lesson.outline import Place
from gbdt_app.lesson.panes.tree import TreeNode, TreeState, tree_nodes
from gbdt_app.render.markup import parts_html
from gbdt_app.render.measure import em_width, wrapped
from gbdt_app.render.scenes.layout import GAP, Graphviz, Point, extent, is_aligned, lay_out
from gbdt_app.render.scenes.table import class_places
from gbdt_engine._inspect import Floats, Indices

# These are in pixels, at the player's type size for trees.
_EM, _LINE, _PAD, _FOOT = 15, 18, 7, 25
_SLIM_SIDE = 3
_TOKEN_SLOT, _DOT_SLOT = (34, 45), (9, 9)
_TOKEN, _FEW, _LARGEST_OF_FEW, _LARGEST_OF_MANY = 22, 14, 2.2, 1.7
_ROOM = 530  # across the pane on a projector, beside the sidebar
# The same pane at the smallest type: its usual width, and its size when `stage.css` has enlarged it.
_USUAL_WIDTH, _MOST_ROOM = 574, (680, 465)
_MOST_THAT_FIT = 12  # leaves
_DOTS = 64
_COUNTS_A_LINE = 3

Json = dict[str, Any]


class _Style(NamedTuple):
    is_slim: bool  # a leaf has room for one figure, under its name
    widest_question: float  # em


_PLAIN, _SLIM = _Style(False, 12), (_Style(True, 12), _Style(True, 8.5), _Style(True, 17))


def _width(parts: Parts) -> float:
    return _EM * em_width(as_text(parts))


def _in_two(parts: Parts) -> list[Parts]:
    """Breaks the result of `stated_parts` into two lines, with "γ ≈" above its figure."""
    return [parts[:2], parts[2:]] if parts[2:] else [parts]


def _fullness(tree: Json) -> float:
    return float(max(side / room for side, room in zip(tree["size"], _MOST_ROOM, strict=True)))


def _token_sizes(weights: Floats) -> list[float]:
    """Returns scales that make area follow weight, with none too small to read or too large for the tree."""
    largest = _LARGEST_OF_FEW if len(weights) <= _FEW else _LARGEST_OF_MANY
    unit = max(weights.min(), weights.max() / largest**2)
    return [round(max(math.sqrt(weight / unit), 1.0), 2) for weight in weights.tolist()]


def counts_in(lesson: Lesson, node: NodeFigures, rows: Indices, later: int = 0) -> list[float]:
    """Returns, by class, how many rows there are where rows are tokens, or else how much they weigh."""
    return NodeFigures.amounts(node, rows) if lesson.rows.are_tokens else node.amounts(rows, later)


def tree_part(lesson: Lesson, place: Place, graphviz: Graphviz, is_brief: bool = False) -> Json:
    """Returns the tree pane. A brief tree has outputs but no rows, and nothing that was pruned."""
    return _Tree(lesson, place, graphviz, is_brief).part()


@dataclass
class _Tree:
    lesson: Lesson
    place: Place
    graphviz: Graphviz
    is_brief: bool

    def __post_init__(self) -> None:
        lesson, nodes = self.lesson, tree_nodes(self.lesson, self.place)
        tree, self.classes = nodes[0].figures.tree, class_places(lesson)
        unpruned = {node for leaf in tree.leaves() for node in tree.lineage(leaf)}
        self.nodes = {
            node.figures.path: node
            for number, node in enumerate(nodes)
            if number in unpruned or not self.is_brief
        }
        self.ends = [node.figures for path, node in self.nodes.items() if f"{path}y" not in self.nodes]
        self.has_tokens, root = lesson.rows.are_tokens and not self.is_brief, nodes[0].figures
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
                parts = figure.shown.marked if (figure := nodes[0].row_figure(row, state)) else ()
                self.looks[row][name] = {"caption": parts_html(parts), "size": size}
                widest, largest = max(widest, _width(parts)), max(largest, size)
        across, down = (round(side + _TOKEN * (largest - 1)) for side in _TOKEN_SLOT)
        across = max(across - 6 if largest > 1 else across, round(widest + 8), _TOKEN_SLOT[0])
        self.slot = (across, down) if self.has_tokens else _DOT_SLOT
        self.tally = round(max(self._tallies(root.amounts(root.rows)), default=0))
        self.rows_a_dot = math.ceil(sum(root.amounts(root.rows)) / _DOTS)

    def part(self) -> Json:
        """Lays the tree out in the first style that fits a projector, or else the one that comes nearest."""
        if len(self.ends) > _MOST_THAT_FIT:
            return self._in_style(_PLAIN)
        tried = []
        for style in (_PLAIN, *_SLIM):
            tried.append(tree := self._in_style(style))
            if _fullness(tree) <= 1 and (style.is_slim or tree["size"][0] <= _USUAL_WIDTH):
                return tree
        return min(tried, key=_fullness)

    def _in_style(self, style: _Style) -> Json:
        self.style = style
        self.side, self.foot = (_SLIM_SIDE, _FOOT + _LINE) if style.is_slim else (_PAD, _FOOT)
        leaves = {path: self._leaf(node) for path, node in self.nodes.items()}
        questions = {
            path: self._question(self.nodes[path]) for path in self.nodes if f"{path}y" in self.nodes
        }
        across = self._tokens_across(leaves)
        sizes = {path: question["size"] for path, question in questions.items()}
        sizes |= {end.path: self._leaf_size(leaves[end.path], across) for end in self.ends}
        # Where leaves are not in one line, a question has no room below it to call its own.
        rooms = {path: max(width, leaves[path]["least"]) for path, (width, _) in sizes.items()}
        aligned = is_aligned(sizes)
        boxes = sizes if aligned else {path: (rooms[path], sizes[path][1]) for path in sizes}
        layout = lay_out(boxes, self.graphviz)
        nodes = [
            {"path": path, "number": node.figures.node, "top": layout.tops[path], "size": sizes[path]}
            | {"edge": layout.edges.get(path), "leaf": leaves[path], "question": questions.get(path)}
            | {"firstRow": None if self.is_brief or not len(node.figures.rows) else int(node.figures.rows[0])}
            for path, node in self.nodes.items()
        ]
        ends = {row: end.path for end in self.ends for row in end.rows if self.has_tokens}
        tokens = [
            {"row": row, "class": int(self.classes[row]), "path": ends[row], **looks}
            for row, looks in self.looks.items()
        ]
        metrics = {"slot": self.slot, "line": _LINE, "pad": _PAD, "side": self.side, "foot": self.foot}
        metrics |= {"size": extent(layout, sizes), "isSlim": style.is_slim, "tally": self.tally, "gap": GAP}
        rows_a_dot = 0 if self.has_tokens or self.is_brief else self.rows_a_dot
        return metrics | {"nodes": nodes, "tokens": tokens, "rowsADot": rows_a_dot, "isAligned": aligned}

    def _question(self, node: TreeNode) -> Json:
        split, facts = node.figures.split, node.question_lines(not self.is_brief)
        lines = wrapped(node.question, self.style.widest_question)
        width = max([1.04 * _width((line,)) for line in lines] + [*map(_width, facts)]) + 2 * _PAD + 2
        return {
            "lines": lines,
            "facts": [*map(parts_html, facts)],
            "answers": node.answers,
            "column": split.question.column,
            "order": node.figures.tree.nodes[node.figures.node].split_number,
            "isPruned": split.pruned,
            "size": (round(width), _LINE * (len(lines) + len(facts)) + 12),
        }

    def _leaf(self, shown: TreeNode) -> Json:
        lesson, node, output = self.lesson, shown.figures, shown.output(self.is_brief)
        facts: list[Parts] = []
        counts: list[float] = []
        if not self.is_brief:
            counts = counts_in(lesson, node, node.rows)
            facts = [stated_parts(*fact) for fact in shown.facts("growing", self.has_tokens, is_terse=True)]
        foot, each = [output], _COUNTS_A_LINE
        if self.style.is_slim:
            facts, each = facts[-1:], 1
            if f"{node.path}y" not in self.nodes:
                facts = [line for fact in facts for line in _in_two(fact)]
            foot = _in_two(output)
        tallies = self._tallies(counts)
        widths = [sum(tallies[at : at + each]) - 5 for at in range(0, len(tallies), each)]
        widths += [*map(_width, facts), *(1.04 * _width(line) for line in foot)]
        return {
            "counts": counts,
            "facts": [*map(parts_html, facts)],
            "letter": shown.letter,
            "output": "<br>".join(map(parts_html, foot)),
            "gist": lesson.chapter.leaf_word(lesson, node) if shown.letter and node.number == 1 else "",
            "later": counts_in(lesson, node, node.rows, 1) if self.is_reweighted and counts else counts,
            "least": round(max([*widths, 40]) + 2 * self.side),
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
        if self.style.is_slim:
            choices.append(math.ceil(fullest / 4) if self.has_tokens else 6)
        return next((across for across in choices if width(across) <= _ROOM), choices[-1])

    def _leaf_size(self, leaf: Json, most_across: int) -> Point:
        """Returns a leaf's width and height. `web/player/panes/trays.js` fills a leaf by the same rule."""
        members = self._members(leaf)
        width = max(leaf["least"], min(members, most_across) * self.slot[0] + 2 * self.side)
        lines = math.ceil(members / ((width - 2 * self.side) // self.slot[0] or 1))
        is_slim = self.style.is_slim
        each = max(width // (self.tally or 1), 1) if is_slim else _COUNTS_A_LINE
        tallies = 0 if self.has_tokens else math.ceil(np.count_nonzero(leaf["counts"]) / each)
        text = _LINE * (tallies + (0 if is_slim else len(leaf["facts"])))
        return width, lines * self.slot[1] + text + 2 * _PAD + self.foot
