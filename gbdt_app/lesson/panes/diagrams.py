"""Trees as boxes, for paper and PowerPoint. A large tree is cut down to the branch that matters."""

from dataclasses import dataclass, replace
from functools import cache, partial
from typing import ClassVar, Literal

from gbdt_app.lesson.blocks import Box, Chip, Diagram
from gbdt_app.lesson.lesson import Lesson
from gbdt_app.lesson.maths.arithmetic import stated
from gbdt_app.lesson.maths.printing import as_text
from gbdt_app.lesson.outline import Place
from gbdt_app.lesson.panes.folding import Window
from gbdt_app.lesson.panes.tree import Fact, TreeNode, TreeState, tree_nodes
from gbdt_engine._inspect import Floats

MOST_BOXES_ACROSS = 8
_CHARACTERS_ACROSS = 100  # of residuals, over all the leaves of a drawing
MOST_CHIPS = 10
_MOST_QUESTIONS_ABOVE = 5
_MOST_WIDE_LEAVES = 5
_NARROW_LINE = 14  # characters


def tree_diagram(lesson: Lesson, place: Place, whole: bool = False) -> Diagram:
    """Draws the tree as it stands at a step. With `whole`, no branch is folded away."""
    splits, across = lesson.replay(place).tree.splits, None if whole else MOST_BOXES_ACROSS
    row = lesson.rows.followed_values
    if place.kind == "split":
        focus = splits[place.split].node if splits else 0
        return TreeDrawing(lesson, place, "growing", place.split + 1, focus, across, row).diagram()
    if place.kind == "prune":
        focus = next((split.node for split in splits if split.pruned), 0)
        return TreeDrawing(lesson, place, "pruning", len(splits), focus, across, row).diagram()
    return TreeDrawing(lesson, place, "outputs", None, lesson.focus_leaf(place), across, row).diagram()


@dataclass
class TreeDrawing:
    """Lays a tree out as boxes. With `grown`, it is the tree after that many splits, before any pruning."""

    lesson: Lesson
    place: Place
    detail: Literal["growing", "pruning", "outputs", "brief"]
    grown: int | None = None
    focus: int | None = 0
    most_across: int | None = MOST_BOXES_ACROSS
    lit_row: Floats | None = None  # columns × 1
    caption: str = ""  # stands above the root
    is_terse: ClassVar[bool] = False

    def __post_init__(self) -> None:
        self.nodes = tree_nodes(self.lesson, self.place)
        self.tree = self.nodes[0].figures.tree
        # A row's way through a tree is only worth showing whole.
        most_above = len(self.tree.splits) if self.detail == "brief" else _MOST_QUESTIONS_ABOVE
        self._window = Window.around(self.tree, self.grown, self.focus, self.most_across, most_above)
        self._leaf_box = cache(self._leaf)  # PowerPoint draws the tree again for each fold that it tries

    def diagram(self) -> Diagram:
        return Diagram([self.root()], self.lesson.t("tree.description", round=self.place.round))

    def root(self, window: Window | None = None) -> Box:
        window = window or self._window
        box = self._box(window.top, window)
        if window.top:
            above = self.lesson.t("tree.questions_above", count=len(self.tree.nodes[window.top].path))
            box = Box("folded", above, children=[("", box)], is_lit=box.is_lit)
        if narrower := window.narrower():
            box = replace(box, narrower=partial(self.root, narrower))
        return replace(box, caption=self.caption or box.caption)

    def state(self) -> TreeState:
        return "finished" if self.detail == "outputs" else "growing"

    def is_marked(self, node: int) -> bool:
        """Returns whether to outline a node. Paper outlines the question that was just asked."""
        return self.detail == "growing" and self.tree.nodes[node].split_number == (self.grown or 0) - 1

    def chips(self, node: TreeNode) -> list[Chip]:
        """Returns a leaf's rows one by one, or nothing if they would make the drawing too wide."""
        if len(node.figures.rows) > MOST_CHIPS:
            return []
        chips = self.every_chip(node)
        room = _CHARACTERS_ACROSS // (len(self._window.questions) + 1)
        across = max(1, room // (max(len(chip.residual) for chip in chips) + 2))
        return chips if len(chips) <= 2 * across else []

    def every_chip(self, node: TreeNode) -> list[Chip]:
        rows, chips = self.lesson.rows, []
        for row in node.figures.rows:
            text = figure.shown.about if (figure := node.row_figure(row, self.state())) else ""
            chips.append(Chip(f"#{rows.id(row)}", text, self.lesson.target.colour(row), row == rows.followed))
        return chips

    def unlisted_rows(self, node: TreeNode) -> Box:
        """Returns a leaf whose rows are counted."""
        return Box("leaf", self.lesson.t("row_count", count=len(node.figures.rows)), shares=node.class_counts)

    def _box(self, node: int, window: Window) -> Box:
        if node in window.questions:
            box = self._question(node, window)
        elif self.tree.children(node, self.grown):
            box = self._folded(node)
        else:
            box = self._leaf_box(self.nodes[node])
        is_lit = self.lit_row is not None and bool(self.tree.reaches(node, self.lit_row)[0])
        is_cut = self.detail == "pruning" and any(split.pruned for split, _ in self.tree.rule(node))
        return replace(box, is_lit=is_lit, is_pruned=box.is_pruned or is_cut, id=self.tree.nodes[node].path)

    def _question(self, number: int, window: Window) -> Box:
        node, split = self.nodes[number], self.nodes[number].figures.split
        children = [self._box(child, window) for child in self.tree.children(number, self.grown)]
        return Box(
            "question",
            node.question,
            lines=[*map(as_text, node.question_lines(self.detail in ("growing", "pruning")))],
            children=[*zip(node.answers, children, strict=True)],
            is_new=self.is_marked(number),
            is_pruned=self.detail == "pruning" and split.pruned,
            is_forced=split.forced,
        )

    def _folded(self, node: int) -> Box:
        letters = [self.nodes[leaf].letter for leaf in self.tree.leaves(node, self.grown)]
        span = [f"{letters[0]}–{letters[-1]}"] if self.grown is None and not self.is_terse else []
        return Box("folded", self.lesson.t("tree.leaf_count", count=len(letters)), lines=span)

    def _leaf(self, node: TreeNode) -> Box:
        if self.detail == "brief":
            return Box("leaf", result=node.figures.output.shown.about)
        box = Box("leaf", chips=chips) if (chips := self.chips(node)) else self.unlisted_rows(node)
        facts = node.facts(self.state(), bool(chips), self.is_terse)
        lines = [line for fact in facts for line in self._lines(fact)]
        box = replace(box, lines=lines, is_new=self.is_marked(node.figures.node))
        if self.detail != "outputs":
            return box
        name = self.lesson.t("leaf_name", letter=node.letter)
        return replace(box, caption=name, result=as_text(node.output()))

    def _lines(self, fact: Fact) -> list[str]:
        """A figure takes two lines where leaves are many, because paper shrinks a wide tree's text."""
        lines = [fact.name, stated(fact.figure)]
        is_crowded = len(self._window.questions) >= _MOST_WIDE_LEAVES and not self.is_terse
        return lines if is_crowded and len(" ".join(lines)) > _NARROW_LINE else [" ".join(lines)]


def model_diagram(lesson: Lesson, rounds: list[int], output: int, row: Floats) -> Diagram:
    """Draws start + rate × tree + rate × tree …, or their mean, with each tree open along the row's path."""
    start = lesson.figures.start(output).shown.about
    adds, joint = lesson.chapter.adds_trees, f"+ {lesson.figures.rate.shown} ×"
    items: list[Box | str] = [Box("leaf", lesson.t("word.start_score"), result=start)] if adds else []
    for previous, number in zip([0, *rounds], rounds, strict=False):
        place = Place("outputs", number, output)
        focus = lesson.figures.new_row(row).leaf(number, output).node
        caption = lesson.t("tree_number", round=number)
        sign = joint if adds else "+"
        items.append("(" if not items else f"+ … {sign}" if number > previous + 1 else sign)
        items.append(TreeDrawing(lesson, place, "brief", None, focus, 4, row, caption).root())
    if rounds[-1] < len(lesson.trace.rounds):
        items.append("+ …")
    if not adds:
        items.append(f") ÷ {len(lesson.trace.rounds)}")
    return Diagram(items, lesson.t("model.title"))
