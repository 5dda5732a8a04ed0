"""What each node of a tree shows. The stage, paper and PowerPoint only lay these nodes out."""

from dataclasses import dataclass
from itertools import islice
from typing import Literal, NamedTuple

from gbdt_app.lesson.blocks import Colour
from gbdt_app.lesson.lesson import Lesson
from gbdt_app.lesson.maths.arithmetic import stated_parts
from gbdt_app.lesson.maths.expressions import Figure
from gbdt_app.lesson.maths.figures import NodeFigures
from gbdt_app.lesson.maths.printing import Parts
from gbdt_app.lesson.outline import Place
from gbdt_engine._inspect import leaf_letters

# A tree is shown while it grows, once its leaves have outputs, and after AdaBoost has reweighted its rows.
TreeState = Literal["growing", "finished", "reweighted"]


class Fact(NamedTuple):
    """A figure in a node's box, with the word or the symbol that stands before it."""

    name: str
    figure: Figure


@dataclass(eq=False)
class TreeNode:
    """Says what a node shows. Any node may be shown as a leaf, since it was one before it was split."""

    lesson: Lesson
    figures: NodeFigures
    letter: str | None  # only a leaf of the finished tree has one

    @property
    def question(self) -> str:
        condition = self.lesson.rules.condition(self.figures.split.question)
        return self.lesson.t("rule.question", condition=condition)

    @property
    def answers(self) -> list[str]:
        """Returns the labels of the edges to its two children, which also say where blanks go."""
        t, question = self.lesson.t, self.figures.split.question
        return [
            t("tree.with_blanks", answer=word) if self.lesson.rules.takes_blanks(question, answer) else word
            for answer, word in ((True, t("tree.yes")), (False, t("tree.no")))
        ]

    def question_lines(self, with_figures: bool) -> list[Parts]:
        """Returns the lines under the question."""
        t, split = self.lesson.t, self.figures.split
        lines: list[Parts] = [(t("tree.forced"),)] if split.forced else []
        named = self.lesson.chapter.question_facts(self.figures, split.question) if with_figures else {}
        return [*lines, *(stated_parts(t(key), figure) for key, figure in named.items())]

    def row_figure(self, row: int, state: TreeState) -> Figure | None:
        """Returns the figure that is written beside one row, such as its residual."""
        if state == "reweighted":
            return self.figures.later_caption(row)
        return self.figures.output_source(row) if state == "finished" else self.figures.caption(row)

    def facts(self, state: TreeState, lists_rows: bool, is_terse: bool) -> list[Fact]:
        """Returns the figures in its box as a leaf, after a summary of any rows that are not listed.

        The stage and PowerPoint are terse: they name figures by their symbols, and show fewer.
        """
        lesson, node = self.lesson, self.figures
        if state == "reweighted":  # these figures come from the old weights
            return []
        is_worked_out = state == "finished" and not is_terse
        own = {} if is_worked_out else lesson.chapter.leaf_facts(node)
        with_range = not (own or is_worked_out or is_terse)
        summary = {} if lists_rows else lesson.chapter.summary_facts(node, with_range)
        if is_terse:
            return [Fact(figure.symbol, figure) for figure in (*summary.values(), *islice(own.values(), 1))]
        terms = lesson.formulas.leaf_terms(node) if is_worked_out else []
        named = [Fact(lesson.t(key), figure) for key, figure in (summary | own).items()]
        return [*named, *(Fact(term.symbol, term) for term in terms)]

    @property
    def class_counts(self) -> list[tuple[Colour, int]]:
        """Counts the node's rows in each class that it has. A numeric target gives an empty list."""
        target = self.lesson.target
        groups = target.groups(self.figures.rows) if target.classes else []
        return [(tag.colour, len(rows)) for tag, rows in groups if len(rows)]

    def output(self, is_for_one_output: bool = False) -> Parts:
        """Returns a leaf's last line, which a node that was split does not have."""
        if not self.letter:
            return ()
        return self.lesson.chapter.leaf_output(self.lesson, self.figures, is_for_one_output)


def tree_nodes(lesson: Lesson, place: Place) -> list[TreeNode]:
    """Returns the nodes of a step's tree by their numbers, with any that were pruned."""
    tree = lesson.node(place, 0).tree
    letters = leaf_letters(tree)
    return [TreeNode(lesson, lesson.node(place, node), letters.get(node)) for node in range(len(tree.nodes))]
