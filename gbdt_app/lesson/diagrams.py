"""Trees as boxes. A large tree is cut down to the branch that matters, so that it stays readable."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from gbdt_app.lesson.arithmetic import curvature_name, gain_figure, leaf_totals, node_sums
from gbdt_app.lesson.blocks import Box, Chip, Diagram, Result
from gbdt_app.lesson.figures import Figure, figure, relation
from gbdt_app.lesson.lesson import Lesson, leaf_letters
from gbdt_engine._inspect import Floats, Indices, Tree, TreeReplay, route

MOST_BOXES_ACROSS = 8
_CHARACTERS_ACROSS = 100  # of residuals, over all the leaves of a drawing
_MOST_CHIPS = 10
_MOST_QUESTIONS_ABOVE = 5
_MOST_WIDE_LEAVES = 5
_NARROW_LINE = 14  # characters


@dataclass
class TreeDrawing:
    """`grown` draws the tree as it stood after that many splits, before any pruning."""

    lesson: Lesson
    replay: TreeReplay
    detail: Literal["residuals", "pruning", "outputs", "brief"]
    grown: int | None = None
    focus: int = 0
    most_across: int | None = MOST_BOXES_ACROSS
    lit_row: Floats | None = None  # columns × 1

    def __post_init__(self) -> None:
        self.tree = self.replay.tree
        self._letters = leaf_letters(self.tree)
        # A row's way through a tree is only worth showing whole.
        most_above = len(self.tree.splits) if self.detail == "brief" else _MOST_QUESTIONS_ABOVE
        self._top, self._open = _window(self.tree, self.grown, self.focus, self.most_across, most_above)
        self._is_crowded = len(self._open) + 1 > _MOST_WIDE_LEAVES

    def diagram(self) -> Diagram:
        description = self.lesson.t("tree.description", round=self.replay.round_number)
        return Diagram([self.root()], description, full_size=self.most_across is None)

    def root(self) -> Box:
        box = self._box(self._top)
        if self._top == 0:
            return box
        above = self.lesson.t("tree.questions_above", count=len(self.tree.nodes[self._top].path))
        return Box("folded", above, children=[("", box)], is_lit=box.is_lit)

    def _box(self, node: int) -> Box:
        if node in self._open:
            box = self._question(node)
        elif self.tree.children(node, self.grown):
            box = self._folded(node)
        else:
            box = self._leaf(node)
        is_lit = self.lit_row is not None and bool(self.tree.reaches(node, self.lit_row)[0])
        is_cut = self.detail == "pruning" and any(split.pruned for split, _ in self.tree.rule(node))
        return replace(box, is_lit=is_lit, is_pruned=box.is_pruned or is_cut)

    def _question(self, node: int) -> Box:
        lesson, t, number = self.lesson, self.lesson.t, self.tree.nodes[node].split_number or 0
        split = self.tree.splits[number]
        lines = [t("tree.forced")] if split.forced else []
        if self.detail == "pruning" or (self.detail == "residuals" and lesson.is_xgboost):
            gain = gain_figure(self.replay, split.gain)
            lines.append(f"{t('word.gain')} {relation(gain)} {gain}")
        children = []
        for answer, child in zip((True, False), self.tree.children(node, self.grown), strict=True):
            word = t("tree.yes" if answer else "tree.no")
            label = (
                t("tree.with_blanks", answer=word) if lesson.takes_blanks(split.question, answer) else word
            )
            children.append((label, self._box(child)))
        return Box(
            "question",
            t("rule.question", condition=lesson.condition(split.question)),
            lines=lines,
            children=children,
            is_new=self.detail == "residuals" and number + 1 == self.grown,
            is_pruned=self.detail == "pruning" and split.pruned,
            is_forced=split.forced,
        )

    def _folded(self, node: int) -> Box:
        leaves = self.tree.leaves(node, self.grown)
        letters = [f"{self._letters[leaves[0]]}–{self._letters[leaves[-1]]}"] if self.grown is None else []
        return Box("folded", self.lesson.t("tree.leaf_count", count=len(leaves)), lines=letters)

    def _leaf(self, node: int) -> Box:
        lesson, t = self.lesson, self.lesson.t
        output = lesson.figures.kept(self.tree.outputs[node])
        if self.detail == "brief":
            return Box("leaf", result=output.about)
        rows = self.replay.rows(node)
        box = self._with_residuals(rows, with_range=self.detail != "outputs" and not lesson.is_xgboost)
        if self.detail == "outputs":
            top, bottom = leaf_totals(lesson, self.replay, node)
            sums = [f"Σr {relation(top)} {top}", *self._fact(curvature_name(lesson), bottom)]
            name, result = t("leaf_name", letter=self._letters[node]), f"γ {relation(output)} {output}"
            return replace(box, caption=name, lines=[*box.lines, *sums], result=Result(result))
        if lesson.is_xgboost:
            _, cover, similarity = node_sums(lesson, self.replay, rows)
            scores = [*self._fact(t("word.similarity"), similarity), *self._fact(t("word.cover"), cover)]
            return replace(box, lines=[*box.lines, *scores])
        return box

    def _fact(self, name: str, value: Figure) -> list[str]:
        """On two lines where leaves are many, because a wide tree shrinks all its text."""
        lines = [name, f"{relation(value)} {value}"]
        return lines if self._is_crowded and len(" ".join(lines)) > _NARROW_LINE else [" ".join(lines)]

    def _with_residuals(self, rows: Indices, with_range: bool) -> Box:
        lesson, residuals = self.lesson, self.replay.residuals[rows]
        if len(rows) <= _MOST_CHIPS:
            shown = [lesson.residual(residual).about for residual in residuals]
            room = _CHARACTERS_ACROSS // (len(self._open) + 1)
            if len(rows) <= 2 * max(1, room // (max(map(len, shown)) + 2)):
                chips = [
                    Chip(f"#{lesson.row_name(row)}", text, lesson.row_colour(row), row == lesson.followed)
                    for row, text in zip(rows, shown, strict=True)
                ]
                return Box("leaf", chips=chips)
        mean = figure(float(residuals.mean()), noise=1e-13 * float(np.abs(residuals).max()))
        low, high = (lesson.residual(residuals.min()), lesson.residual(residuals.max()))
        lines = self._fact(lesson.t("tree.mean_residual"), mean)
        if with_range and low != high:
            lines += self._fact(lesson.t("tree.least"), low) + self._fact(lesson.t("tree.most"), high)
        shares = [(tag.colour, len(members)) for tag, members in lesson.groups(rows) if len(members)]
        title = lesson.t("row_count", count=len(rows))
        return Box("leaf", title, shares=shares if lesson.classes else (), lines=lines)


def _window(
    tree: Tree, grown: int | None, focus: int, most_across: int | None, most_above: int
) -> tuple[int, set[int]]:
    """The top node to draw, and the questions to show: those down to the focus, then the earliest."""
    questions = [split.node for split in tree.splits if tree.children(split.node, grown)]
    if most_across is None or len(questions) < most_across:
        return 0, set(questions)
    line = [node for node in tree.lineage(focus) if node in questions][-most_above:]
    shown = set(line)
    for node in questions:
        parent = tree.nodes[node].parent
        if len(shown) < most_across - 1 and parent in shown:
            shown.add(node)
    return line[0], shown


def model_diagram(
    lesson: Lesson, rounds: list[int], output: int, row: Floats | None, lit: bool = True
) -> Diagram:
    """start + rate × tree + rate × tree …, with each tree opened along the row's way."""
    start = lesson.figures.kept(lesson.trace.start[output]).about
    items: list[Box | str] = [Box("leaf", lesson.t("word.start_score"), result=start)]
    for previous, number in zip([0, *rounds], rounds, strict=False):
        replay = TreeReplay(lesson.trace, number, output)
        focus = 0 if row is None else int(route(replay.tree.splits, row)[0])
        root = TreeDrawing(
            lesson, replay, "brief", focus=focus, most_across=4, lit_row=row if lit else None
        ).root()
        items.append(f"{'+ … ' if number > previous + 1 else ''}+ {lesson.rate} ×")
        items.append(replace(root, caption=lesson.t("tree_number", round=number)))
    if lit and rounds[-1] < len(lesson.trace.rounds):
        items.append("+ …")
    return Diagram(items, lesson.t("model.title"))
