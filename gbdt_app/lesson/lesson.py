"""A fit as one reader sees it: in their language, with their followed row and their new one."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any

from gbdt_app.lesson.arithmetic import Arithmetic
from gbdt_app.lesson.blocks import Step, Text
from gbdt_app.lesson.figures import NodeFigures
from gbdt_app.lesson.outline import Outline, Place
from gbdt_app.lesson.phrases import phrased
from gbdt_app.lesson.printing import Parts
from gbdt_app.lesson.rows import Rows
from gbdt_app.lesson.rules import Rules
from gbdt_app.lesson.target import TARGETS
from gbdt_app.locales import Translator, catalogue
from gbdt_engine._inspect import Floats, Note, Trace, TreeReplay

if TYPE_CHECKING:
    from gbdt_app.lesson.chapters.chapter import Chapter
    from gbdt_app.lesson.moment import Moment


class Lesson:
    def __init__(
        self,
        trace: Trace,
        t: Translator,
        chapter: "Chapter",
        followed: int | None,
        new: Floats | None,
        threshold: float = 0.5,
    ) -> None:
        voices = chapter.voices(trace)
        t = replace(t, voices=(*voices, "of_zero_one") if trace.data.classes == (0, 1) else voices)
        self.threshold = threshold  # the Predict page's, for the new row's verdict
        self.trace, self.data, self.settings, self.t = trace, trace.data, trace.settings, t
        self.chapter, self._new = chapter, new
        self.figures = chapter.figures(trace)
        self.formulas = self.figures.formulas
        self.arithmetic = Arithmetic(t, self.figures.digits, self.figures.spells_sums)
        self.target = TARGETS[trace.data.task.name](trace, t)
        self.rows = Rows(trace, followed)
        self.rules = Rules(trace.data, t, new)
        # Columns × 1. With no new row given, the first of the table stands in.
        self.new_row = self.figures.new_row(trace.data.values[:, :1] if new is None else new)
        self.stages = chapter.stages(trace)
        self.outline = Outline(trace, {name: stage.scope for name, stage in self.stages.items()})

    def __reduce__(self) -> tuple[type["Lesson"], tuple[Any, ...]]:
        """Another process opens it afresh."""
        return Lesson, (self.trace, self.t, self.chapter, self.rows.followed, self._new, self.threshold)

    def step(self, place: Place) -> Step:
        return self.stages[place.stage].build(self, place)

    def moment(self, place: Place) -> "Moment":
        return self.stages[place.stage].moment(self, place)

    def of_loss(self, key: str, /, **arguments: Any) -> str:
        """A message that each loss words in its own way."""
        return self.t(self._loss_key(key), **arguments)

    def _loss_key(self, key: str) -> str:
        keys = [f"loss.{section}.{key}" for section in self.formulas.words]
        return next((each for each in keys if each in catalogue(self.t.language)), keys[0])

    def note(self, note: Note) -> Text:
        return Text(self.t.explain(note), "warning" if note.warning else "note")

    def say(self, key: str, /, **arguments: Any) -> Parts:
        """A message whose figures and terms can be clicked."""
        return phrased(self.t, key, arguments)

    def say_of_loss(self, key: str, /, **arguments: Any) -> Parts:
        return self.say(self._loss_key(key), **arguments)

    def row_name(self, row: int) -> str:
        return self.t("row_number", row=self.rows.id(row))

    def where(self, place: Place) -> list[str]:
        """Which round, and whose tree."""
        rounds = self.t("round_of", round=place.round, count=self.outline.round_count)
        if self.stages[place.stage].scope == "round" or len(self.trace.owners) == 1:
            return [rounds]
        return [rounds, self.t("tree_for", label=self.target.owners[place.output])]

    def kicker(self, place: Place) -> str:
        """Such as "Round 1 of 2 · Residuals"."""
        return " · ".join([*self.where(place), self.t(f"stage.{place.stage}")])

    def replay(self, place: Place) -> TreeReplay:
        return self.figures.replay(place.round, place.output)

    def node(self, place: Place, node: int) -> NodeFigures:
        return self.figures.node(place.round, place.output, node)

    def focus_leaf(self, place: Place) -> int:
        """That of the example row."""
        return self.figures.row(self.rows.example).leaf(place.round, place.output).node
