"""A model as one reader sees it: in their language, with the row and leaf that they picked."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from string import ascii_uppercase

import numpy as np

from gbdt_app.lesson.blocks import Colour, Tagged, Text
from gbdt_app.lesson.figures import Figure, Figures, date_text, figure, given, threshold_text
from gbdt_app.lesson.outline import Outline, Place
from gbdt_app.locales import Translator
from gbdt_engine._inspect import Floats, Indices, Note, Question, Trace, Tree, TreeReplay, label_text

ROWS_ON_SCREEN = 10


@dataclass(eq=False)
class Lesson:
    """Rows are counted from 0 among those that have a target; `row_name` gives the table's number."""

    trace: Trace
    t: Translator
    followed: int | None = None
    picked_leaf: int | None = None  # from the left
    new_row: Floats | None = None  # columns × 1, when one is on show
    _replays: dict[tuple[int, int], TreeReplay] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.data = self.trace.data
        self.settings = self.trace.settings
        self.task = self.data.task.name
        self.is_xgboost = self.settings.method == "xgboost"
        self.row_count = len(self.data.observed)
        self.target = str(self.data.target)
        self.rate = given(self.settings.learning_rate)
        self.outline = Outline(self.trace)
        self.figures = Figures(self.settings.decimals, float(np.abs(self.data.observed).max()))

    def replay(self, place: Place) -> TreeReplay:
        key = (place.round, place.output)
        if key not in self._replays:
            self._replays = {key: TreeReplay(self.trace, *key)}
        return self._replays[key]

    def prediction(self, value: float) -> Figure:
        return self.figures.kept(value) if self.task == "regression" else self.figures.probability(value)

    def residual(self, value: float) -> Figure:
        # A tiny residual of a probability is real, and a leaf divides it by an equally tiny p(1 − p).
        is_exact_probability = self.task != "regression" and self.settings.decimals is None
        return figure(value) if is_exact_probability else self.figures.kept(value)

    def kicker(self, place: Place) -> str:
        """Where a step stands, such as "Round 1 of 2 · Residuals"."""
        parts = [self.t("round_of", round=place.round, count=self.outline.round_count)]
        if self.task == "multiclass" and place.stage != "softmax":
            parts.append(self.t("tree_for", label=self.output_class(place.output)))
        return " · ".join([*parts, self.t(f"stage.{place.stage}")])

    def note(self, note: Note) -> Text:
        return Text(self.t.explain(note), "warning" if note.warning else "note")

    @cached_property
    def classes(self) -> list[Tagged]:
        """Colours go by name, so that choosing another positive class does not swap them."""
        names = [label_text(label) for label in self.data.classes]
        return [Tagged(name, sorted(names).index(name)) for name in names]

    @cached_property
    def class_of_row(self) -> Indices:
        return self.data.class_of_row

    def output_class(self, output: int) -> str:
        """The class whose probability an output gives."""
        return self.classes[1 if self.task == "binary" else output].text if self.classes else ""

    def row_colour(self, row: int) -> Colour:
        return self.classes[self.class_of_row[row]].colour if self.classes else "accent"

    def row_name(self, row: int) -> str:
        return str(self.data.row_numbers[row])

    def row_target(self, row: int) -> str | Tagged:
        return self.classes[self.class_of_row[row]] if self.classes else given(self.data.observed[row, 0])

    def groups(self, rows: Indices) -> list[tuple[Tagged, Indices]]:
        """Rows by class; in regression, one group."""
        if not self.classes:
            return [(Tagged(self.target, "accent"), rows)]
        return [(tag, rows[self.class_of_row[rows] == k]) for k, tag in enumerate(self.classes)]

    @property
    def followed_values(self) -> Floats | None:
        return None if self.followed is None else self.data.values[:, [self.followed]]

    @property
    def example_row(self) -> int:
        """The row whose arithmetic is written out."""
        return int(np.argmin(self.trace.held_out)) if self.followed is None else self.followed

    def rows_on_show(self, most: int = ROWS_ON_SCREEN) -> Indices:
        """All the rows, or an even spread that includes the followed one."""
        if self.row_count <= most:
            return np.arange(self.row_count)
        rows = np.linspace(0, self.row_count - 1, most - 2).round().astype(np.intp)
        rows[np.abs(rows - self.example_row).argmin()] = self.example_row
        return rows

    def column_name(self, column: int) -> str:
        return str(self.data.features[column].name)

    def cell_text(self, column: int, value: float) -> str:
        feature = self.data.features[column]
        if feature.kind == "category":
            category = feature.categories[int(value)]
            return self.t("blank") if category is None else label_text(category)
        if math.isnan(value):
            return self.t("blank")
        return date_text(value) if feature.kind == "date" else given(value)

    def cells_on_show(self, column: int) -> Floats:
        cells: Floats = self.data.values[column]
        return cells if self.new_row is None else np.append(cells, self.new_row[column])

    def condition(self, question: Question, answer: bool = True) -> str:
        """ "Age ≤ 38", or for the answer no, "Age > 38"."""
        name, feature = self.column_name(question.column), self.data.features[question.column]
        if question.test == "at_most":
            threshold = threshold_text(
                question.value, self.cells_on_show(question.column), feature.kind == "date"
            )
            return f"{name} {'≤' if answer else '>'} {threshold}"
        if question.test == "is_blank" or feature.categories[int(question.value)] is None:
            return self.t("rule.blank" if answer else "rule.not_blank", column=name)
        return f"{name} {'=' if answer else '≠'} {self.cell_text(question.column, question.value)}"

    def takes_blanks(self, question: Question, answer: bool) -> bool:
        """Whether blanks on show go this way past a threshold."""
        goes_here = question.test == "at_most" and question.blank_is_yes == answer
        return goes_here and bool(np.isnan(self.cells_on_show(question.column)).any())

    def full_condition(self, question: Question, answer: bool = True) -> str:
        text = self.condition(question, answer)
        return self.t("rule.or_blank", condition=text) if self.takes_blanks(question, answer) else text

    def question_text(self, question: Question) -> str:
        return self.t("rule.question", condition=self.full_condition(question))

    def rule(self, tree: Tree, node: int) -> list[str]:
        return [self.full_condition(split.question, answer) for split, answer in tree.rule(node)]

    def rule_text(self, tree: Tree, node: int) -> str:
        return self.t("rule.and").join(self.rule(tree, node)) or self.t("rule.every_row")

    def focus_leaf(self, replay: TreeReplay) -> int:
        """The picked leaf, else that of the example row."""
        leaves = replay.tree.leaves()
        if self.picked_leaf is not None:
            return leaves[min(self.picked_leaf, len(leaves) - 1)]
        return int(replay.leaves.of_row[self.example_row])

    def row_list(self, rows: Sequence[int] | Indices, most: int = 8) -> list[str]:
        return [f"#{self.row_name(row)}" for row in rows[:most]] + ["…"] * (len(rows) > most)


def leaf_letters(tree: Tree) -> dict[int, str]:
    """Letters from the left, so that a leaf is never mistaken for a row."""
    return {
        leaf: (ascii_uppercase[place // 26 - 1] if place >= 26 else "") + ascii_uppercase[place % 26]
        for place, leaf in enumerate(tree.leaves())
    }
