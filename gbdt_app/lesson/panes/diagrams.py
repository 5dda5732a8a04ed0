"""Trees for paper and PowerPoint. A small tree is drawn as boxes, and a larger one on its side."""

from dataclasses import dataclass, replace
from functools import cache, partial
from typing import ClassVar, Literal

from gbdt_app.lesson.blocks import Box, Branch, Chip, Diagram, RowMark, Sideways
from gbdt_app.lesson.lesson import Lesson
from gbdt_app.lesson.maths.arithmetic import stated, stated_parts
from gbdt_app.lesson.maths.printing import as_text
from gbdt_app.lesson.outline import Place
from gbdt_app.lesson.panes.folding import Window
from gbdt_app.lesson.panes.sideways import POSITIONS, SharedAxis, output_heading, shared_axis
from gbdt_app.lesson.panes.tree import Fact, TreeNode, TreeState, tree_nodes
from gbdt_engine._inspect import Floats

MOST_BOXES_ACROSS = 8  # in plain text, which has no tree on its side
_MOST_LEAVES_AS_BOXES = 6  # more would be wider than a page or a slide
_CHARACTERS_ACROSS = 100  # of residuals, over all the leaves of a drawing
MOST_CHIPS = 10
_MOST_QUESTIONS_ABOVE = 5
_MOST_WIDE_LEAVES = 5
_NARROW_LINE = 14  # characters


def tree_diagram(lesson: Lesson, place: Place, whole: bool = False) -> Diagram:
    """Draws the tree as it stands at a step. With `whole`, its plain text folds no branch away."""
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
    """Lays a tree out. With `grown`, it is the tree after that many splits, before any pruning."""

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

    @property
    def is_sideways(self) -> bool:
        """Goes by the tree at its largest, so that all of its steps have one form."""
        return len(self.tree.splits) >= _MOST_LEAVES_AS_BOXES

    def diagram(self) -> Diagram:
        description = self.lesson.t("tree.description", round=self.place.round)
        if not self.is_sideways:
            return Diagram([self.root()], description)
        # `narrower` holds the lesson, which cannot go to the process that draws a large picture.
        return Diagram([replace(self.root(), narrower=None)], description, self.sideways())

    def sideways(self, most_lines: int | None = None) -> Sideways:
        t, target, root = self.lesson.t, self.lesson.target, self.nodes[0]
        window = Window.around(self.tree, self.grown, self.focus, most_lines, (most_lines or 0) - 1)
        axis, above = shared_axis(root, self.state()), len(self.tree.nodes[window.top].path)
        top = self._branch(window.top, window, axis)
        return Sideways(
            top,
            " · ".join([t("sideways.key"), *([t("tree.questions_above", count=above)] if above else [])]),
            t("sideways.rows"),
            axis.name if axis else t("sideways.classes"),
            axis.end_names if axis else (),
            axis.low / (axis.low - axis.high) if axis and axis.low < 0 < axis.high else None,
            output_heading(root) if self.detail == "outputs" else "",
            [tag._replace(text=target.class_name(k)) for k, tag in enumerate(target.classes)],
            len(top.ends) < len(self.tree.leaves(0, self.grown)),
        )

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
        path = self.tree.nodes[node].path
        return replace(box, is_lit=self._is_lit(node), is_pruned=self._is_pruned(node), id=path)

    def _is_lit(self, node: int) -> bool:
        return self.lit_row is not None and bool(self.tree.reaches(node, self.lit_row)[0])

    def _is_pruned(self, node: int) -> bool:
        """Returns whether the step removes this node's question, or one above it."""
        if self.detail != "pruning":
            return False
        numbers = (self.tree.nodes[each].split_number for each in self.tree.lineage(node))
        return any(number is not None and self.tree.splits[number].pruned for number in numbers)

    def _branch(self, number: int, window: Window, axis: SharedAxis | None) -> Branch:
        node = self.nodes[number]
        if number in window.questions:
            split = node.figures.split
            notes = map(as_text, node.question_lines(self.detail in ("growing", "pruning")))
            text = " · ".join([self.lesson.rules.question_text(split.question), *notes])
            children = [self._branch(each, window, axis) for each in self.tree.children(number, self.grown)]
            branch = Branch(node.figures.path, text, children, is_forced=split.forced)
        else:
            branch = self._line(node, axis)
        is_new, is_lit, is_pruned = self.is_marked(number), self._is_lit(number), self._is_pruned(number)
        return branch._replace(is_new=is_new, is_lit=is_lit, is_pruned=is_pruned)

    def _line(self, node: TreeNode, axis: SharedAxis | None) -> Branch:
        figures, colours = node.figures, [tag.colour for tag in self.lesson.target.classes] or ["accent"]
        line = Branch(figures.path, "", rows=f"{len(figures.rows):,}")
        if axis:
            marks = [RowMark(colours[k], at / POSITIONS, rows) for k, at, rows in axis.marks(node)]
            line = line._replace(marks=marks)
        else:
            amounts = zip(colours, figures.amounts(figures.rows, self.state() == "reweighted"), strict=True)
            line = line._replace(amounts=[(colour, amount) for colour, amount in amounts if amount])
        if self.tree.children(figures.node, self.grown):
            folded = self._folded(figures.node)
            return line._replace(text=self._letters(figures.node), output=folded.title)
        if self.detail != "outputs":
            return line
        line, output = line._replace(text=node.letter or ""), as_text(node.output())
        if not output.startswith(as_text(stated_parts(figures.output_symbol, figures.output))):
            return line._replace(output=output)  # it names a class, which has no length
        figure = output.removeprefix(figures.output_symbol).lstrip(" =")
        return line._replace(output=figure, value=figures.output.value)

    def _question(self, number: int, window: Window) -> Box:
        node, split = self.nodes[number], self.nodes[number].figures.split
        children = [self._box(child, window) for child in self.tree.children(number, self.grown)]
        return Box(
            "question",
            node.question,
            lines=[*map(as_text, node.question_lines(self.detail in ("growing", "pruning")))],
            children=[*zip(node.answers, children, strict=True)],
            is_new=self.is_marked(number),
            is_forced=split.forced,
        )

    def _folded(self, node: int) -> Box:
        title = self.lesson.t("tree.leaf_count", count=len(self.tree.leaves(node, self.grown)))
        letters = "" if self.is_terse else self._letters(node)
        return Box("folded", title, lines=[letters] if letters else [])

    def _letters(self, node: int) -> str:
        """Names the leaves under a question. They have no letters until the tree is finished."""
        first, *_, last = (self.nodes[leaf].letter for leaf in self.tree.leaves(node, self.grown))
        return f"{first}–{last}" if self.grown is None else ""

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
