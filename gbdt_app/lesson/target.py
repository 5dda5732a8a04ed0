"""The target as the reader sees it: a number, two classes or many."""

from typing import Any

import numpy as np

from gbdt_app.lesson.blocks import Colour, Mark, Tagged, Text
from gbdt_app.lesson.maths.arithmetic import stated
from gbdt_app.lesson.maths.figures import RowFigures
from gbdt_app.lesson.maths.numbers import given, short
from gbdt_app.locales import Translator
from gbdt_app.locales.names import short_name, short_names
from gbdt_engine._inspect import Floats, Indices, TaskName, Trace, label_text


class Target:
    """Presents a numeric target. Subclasses present classes, and `kind` picks the messages that suit each."""

    kind = "regression"

    def __init__(self, trace: Trace, t: Translator) -> None:
        self._trace, self._data, self._t = trace, trace.data, t
        self.name = short_name(str(trace.data.target))
        # Colours go by name, so that choosing another positive class does not swap them.
        names = short_names(map(label_text, trace.data.classes))
        self.classes = [Tagged(name, sorted(names).index(name)) for name in names]
        # This names the class of each output's trees. It is empty where the classes share their trees.
        self.owners = names if len(trace.data.owner_names) > 1 else []

    def label(self, output: int) -> str:
        """Returns the class whose probability an output gives."""
        return ""

    def class_name(self, place: int) -> str:
        """Returns a class's name for a sentence. A class such as 1 needs its column's name there."""
        text = self.classes[place].text
        is_code = not isinstance(self._data.classes[place], str) or text.lstrip("+-").isdecimal()
        return f"{self.name} = {text}" if is_code else text

    def owner_or(self, output: int, shared: str) -> str:
        """Returns the class that an output's trees belong to, or `shared` if the classes share trees."""
        return self.owners[output] if self.owners else shared

    def axis(self, output: int) -> str:
        return self.name

    def predicted(self, output: int) -> str:
        return self._t("word.predicted")

    def colour(self, row: int) -> Colour:
        return "accent"

    def cell(self, row: int) -> str | Tagged:
        return given(self._data.observed[row, 0])

    def cell_text(self, row: int) -> str:
        cell = self.cell(row)
        return cell if isinstance(cell, str) else cell.text

    def groups(self, rows: Indices) -> list[tuple[Tagged, Indices]]:
        return [(Tagged(self.name, "accent"), rows)]

    def leading_output(self, scores: Floats) -> int:
        """Returns the output that decides one row's prediction."""
        return int(scores.argmax())

    def verdict(self, row: RowFigures, done: int, threshold: float) -> list[Text]:
        return [Text(f"{self.name} {stated(row.prediction(done, 0))}", "verdict")]

    def answers(self, scores: Floats, threshold: float = 0.5) -> tuple[list[Any], Floats]:
        """Returns each row's prediction, and its probability of each class."""
        return self._trace.loss.link(scores)[:, 0].tolist(), scores[:, :0]

    def answer_text(self, answer: Any) -> str:
        return short(answer).about

    def answer_cell(self, answer: Any) -> str | float:
        """Returns a prediction as a downloaded file holds it."""
        return float(answer)

    def goals(self, most: int) -> list[Mark]:
        """Marks where the predictions should end up. A numeric target of over `most` rows has none."""
        return [Mark("y", y) for y in np.unique(self._data.observed) if len(self._data.observed) <= most]


class _ManyClasses(Target):
    kind = "classes"

    def label(self, output: int) -> str:
        return self.class_name(self._data.task.output_classes[output])

    def axis(self, output: int) -> str:
        return f"p({self.label(output)})"

    predicted = axis

    def colour(self, row: int) -> Colour:
        return self.cell(row).colour

    def cell(self, row: int) -> Tagged:
        return self.classes[int(self._data.class_of_row[row])]

    def groups(self, rows: Indices) -> list[tuple[Tagged, Indices]]:
        return [(tag, rows[self._data.class_of_row[rows] == k]) for k, tag in enumerate(self.classes)]

    def verdict(self, row: RowFigures, done: int, threshold: float) -> list[Text]:
        winner = int(self._trace.classify(row.scores(done)[None], threshold)[0])
        output = self.leading_output(row.scores(done))
        p = row.prediction(done, output)
        facts = {"label": self.label(output), "probability": p.shown.about, "threshold": given(threshold)}
        reason = self._t(f"predict.reason.{self._reason(p.value, threshold)}", **facts)
        return [Text(f"{self.name} = {self.classes[winner].text}", "verdict"), Text(reason)]

    def _reason(self, probability: float, threshold: float) -> str:
        return "highest"

    def answers(self, scores: Floats, threshold: float = 0.5) -> tuple[list[Any], Floats]:
        winners = self._trace.classify(scores, threshold)
        return [self._data.classes[k] for k in winners], self._trace.probabilities(scores)

    def answer_text(self, answer: Any) -> str:
        return self.classes[self._data.classes.index(answer)].text

    def answer_cell(self, answer: Any) -> str:
        return label_text(answer)

    def goals(self, most: int) -> list[Mark]:
        other, own = self._t("convergence.goal_other"), self._t("convergence.goal_own")
        return [Mark("y", 0, other), Mark("y", 1, own)]


class _TwoClasses(_ManyClasses):
    def _reason(self, probability: float, threshold: float) -> str:
        return "on_threshold" if probability == threshold else "above" if probability > threshold else "below"


TARGETS: dict[TaskName, type[Target]] = {
    "regression": Target,
    "multiclass": _ManyClasses,
    "binary": _TwoClasses,
}
