"""Trees as boxes. A large tree is cut down to the branch that matters, so that it stays readable."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from gbdt_app.lesson.arithmetic import stated
from gbdt_app.lesson.blocks import Box, Chip, Diagram
from gbdt_app.lesson.expressions import Figure
from gbdt_app.lesson.figures import NodeFigures
from gbdt_app.lesson.lesson import Lesson
from gbdt_app.lesson.outline import Place
from gbdt_app.lesson.printing import as_text
from gbdt_engine._inspect import Floats, Tree, leaf_letters, route

MOST_BOXES_ACROSS = 8
_CHARACTERS_ACROSS = 100  # of residuals, over all the leaves of a drawing
_MOST_CHIPS = 10
_MOST_QUESTIONS_ABOVE = 5
_MOST_WIDE_LEAVES = 5
_NARROW_LINE = 14  # characters


def tree_diagram(lesson: Lesson, place: Place, whole: bool = False) -> Diagram:
    """The tree as it stands at a step."""
    splits, across = lesson.replay(place).tree.splits, None if whole else MOST_BOXES_ACROSS
    grown, row = splits_made(lesson, place), lesson.rows.followed_values
    if place.stage == "split":
        focus = splits[place.split].node if splits else 0
        return TreeDrawing(lesson, place, "residuals", grown, focus, across, row).diagram()
    if place.stage == "prune":
        focus = next((split.node for split in splits if split.pruned), 0)
        return TreeDrawing(lesson, place, "pruning", grown, focus, across, row).diagram()
    return TreeDrawing(lesson, place, "outputs", grown, lesson.focus_leaf(place), across, row).diagram()


def splits_made(lesson: Lesson, place: Place) -> int | None:
    """By this step. None once the tree is finished and pruned."""
    return {"split": place.split + 1, "prune": len(lesson.replay(place).tree.splits)}.get(place.stage)


@dataclass
class TreeDrawing:
    """`grown` draws the tree as it stood after that many splits, before any pruning."""

    lesson: Lesson
    place: Place
    detail: Literal["residuals", "pruning", "outputs", "brief"]
    grown: int | None = None
    focus: int = 0
    most_across: int | None = MOST_BOXES_ACROSS
    lit_row: Floats | None = None  # columns × 1

    def __post_init__(self) -> None:
        self.tree = self.lesson.trace.rounds[self.place.round - 1][
            self.lesson.trace.tree_of(self.place.output)
        ]
        self._letters = leaf_letters(self.tree)
        # A row's way through a tree is only worth showing whole.
        most_above = len(self.tree.splits) if self.detail == "brief" else _MOST_QUESTIONS_ABOVE
        self._top, self._open = _window(self.tree, self.grown, self.focus, self.most_across, most_above)
        self._is_crowded = len(self._open) + 1 > _MOST_WIDE_LEAVES

    def diagram(self) -> Diagram:
        description = self.lesson.t("tree.description", round=self.place.round)
        return Diagram([self.root()], description)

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
        return replace(box, is_lit=is_lit, is_pruned=box.is_pruned or is_cut, id=self.tree.nodes[node].path)

    def _question(self, node: int) -> Box:
        lesson, t, number = self.lesson, self.lesson.t, self.tree.nodes[node].split_number or 0
        split = self.tree.splits[number]
        lines = [t("tree.forced")] if split.forced else []
        if self.detail in ("residuals", "pruning"):
            facts = lesson.chapter.question_facts(lesson.node(self.place, node), split.question)
            lines += [f"{t(key)} {stated(figure)}" for key, figure in facts.items()]
        children = []
        for answer, child in zip((True, False), self.tree.children(node, self.grown), strict=True):
            word = t("tree.yes" if answer else "tree.no")
            label = (
                t("tree.with_blanks", answer=word)
                if lesson.rules.takes_blanks(split.question, answer)
                else word
            )
            children.append((label, self._box(child)))
        return Box(
            "question",
            t("rule.question", condition=lesson.rules.condition(split.question)),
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
        t, leaf = self.lesson.t, self.lesson.node(self.place, node)
        if self.detail == "brief":
            return Box("leaf", result=leaf.output.shown.about)
        if self.detail == "outputs":
            box, terms = self._with_residuals(leaf, with_range=False), self.lesson.formulas.leaf_terms(leaf)
            lines = [*box.lines, *(line for term in terms for line in self._fact(term.symbol, term))]
            name, result = (
                t("leaf_name", letter=self._letters[node]),
                as_text(self.lesson.chapter.leaf_foot(self.lesson, leaf, False)),
            )
            return replace(box, caption=name, lines=lines, result=result)
        facts = self.lesson.chapter.leaf_facts(leaf)
        box = self._with_residuals(leaf, with_range=not facts)
        return replace(
            box, lines=[*box.lines, *(line for key in facts for line in self._fact(t(key), facts[key]))]
        )

    def _fact(self, name: str, figure: Figure) -> list[str]:
        """On two lines where leaves are many, because a wide tree shrinks all its text."""
        lines = [name, stated(figure)]
        return lines if self._is_crowded and len(" ".join(lines)) > _NARROW_LINE else [" ".join(lines)]

    def _with_residuals(self, leaf: NodeFigures, with_range: bool) -> Box:
        lesson, t, rows = self.lesson, self.lesson.t, leaf.rows
        if len(rows) <= _MOST_CHIPS:
            source = leaf.output_source if self.detail == "outputs" else leaf.caption
            shown = [source(row).shown.about for row in rows]
            room = _CHARACTERS_ACROSS // (len(self._open) + 1)
            if len(rows) <= 2 * max(1, room // (max(map(len, shown)) + 2)):
                chips = [
                    Chip(
                        f"#{lesson.rows.id(row)}",
                        text,
                        lesson.target.colour(row),
                        row == lesson.rows.followed,
                    )
                    for row, text in zip(rows, shown, strict=True)
                ]
                return Box("leaf", chips=chips)
        facts = lesson.chapter.crowd_facts(leaf, with_range)
        lines = [line for key, figure in facts.items() for line in self._fact(t(key), figure)]
        counts = np.bincount(lesson.data.class_of_row[rows])
        shares = [(tag.colour, int(n)) for tag, n in zip(lesson.target.classes, counts, strict=False) if n]
        return Box("leaf", t("row_count", count=len(rows)), shares=shares, lines=lines)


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


def model_diagram(lesson: Lesson, rounds: list[int], output: int, row: Floats | None) -> Diagram:
    """start + rate × tree + rate × tree …, or their mean, with each tree opened along the row's way."""
    start = lesson.figures.start(output).shown.about
    adds, joint = lesson.chapter.adds_trees, f"+ {lesson.figures.rate.shown} ×"
    items: list[Box | str] = [Box("leaf", lesson.t("word.start_score"), result=start)] if adds else []
    for previous, number in zip([0, *rounds], rounds, strict=False):
        place, tree = (
            Place("outputs", number, output),
            lesson.trace.rounds[number - 1][lesson.trace.tree_of(output)],
        )
        focus = 0 if row is None else int(route(tree.splits, row)[0])
        root = TreeDrawing(lesson, place, "brief", focus=focus, most_across=4, lit_row=row).root()
        skipped = "+ … " * (number > previous + 1)
        items.append(skipped + (joint if adds else "+") if items else "(")
        items.append(replace(root, caption=lesson.t("tree_number", round=number)))
    if rounds[-1] < len(lesson.trace.rounds):
        items.append("+ …")
    if not adds:
        items.append(f") ÷ {len(lesson.trace.rounds)}")
    return Diagram(items, lesson.t("model.title"))
