"""Puts the difference between two lessons into words and blocks."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from gbdt_app.lesson.blocks import Answer, Block, Cell, Grid, GridRow, Sentence, Text
from gbdt_app.lesson.changes.first import TwoFits, questions_of, same_question_in
from gbdt_app.lesson.lesson import Lesson
from gbdt_app.lesson.maths.expressions import Figure
from gbdt_app.lesson.maths.figures import NodeFigures
from gbdt_app.lesson.maths.missing import require
from gbdt_app.lesson.maths.numbers import Shown
from gbdt_app.lesson.maths.printing import Parts, as_text
from gbdt_app.lesson.outline import Place
from gbdt_app.lesson.results import right_counts
from gbdt_app.lesson.workings.finding import node_at
from gbdt_engine._inspect import Indices, Question, leaf_letters

EARLIER = "before~"  # begins the id of a figure of the model from before


def earlier(figure: Figure) -> Shown:
    """Returns a figure of the model from before, so that a click on it opens that model's working."""
    return Shown(figure.shown, figure.shown.exact, f"{EARLIER}{figure.id}")


@dataclass(eq=False)
class Comparison:
    before: Lesson
    now: Lesson
    cause: str
    earlier_rows: Indices | None  # as `causes.earlier_rows` gives them

    def __post_init__(self) -> None:
        self.fits = TwoFits(self.before.trace, self.now.trace)
        self.first = self.fits.first()

    def has_counterpart(self, number: int) -> bool:
        return self.fits.have_like_trees and number <= self.before.outline.round_count

    def is_changed(self, number: int, output: int) -> bool:
        """Says whether a tree is new, or has other questions or outputs than it had."""
        place = self.now.trace.tree_of(output)
        return not self.has_counterpart(number) or self.fits.in_tree(number, place) is not None

    def changed_questions(self, place: Place) -> dict[str, str]:
        """Maps each changed node's path to what it was. Below such a node the rows differ, so that is ""."""
        if not self.has_counterpart(place.round):
            return {}
        tree = self.now.trace.tree_of(place.output)
        changed, t = self.fits.changed_questions(place.round, tree), self.now.t
        asked = questions_of(self.fits.trees(place.round, tree)[0])

        def was(path: str) -> str:
            if any(path[:length] in changed for length in range(len(path))):
                return ""
            if path not in asked:
                return t("change.was_leaf")
            return t("change.was", question=self.before.rules.question_text(asked[path]))

        return {path: was(path) for path in changed}

    @cached_property
    def place(self) -> Place:
        """The step that shows the first difference."""
        kind, number, k, path = self.first
        tree, outline = self.now.trace.tree_of(k), self.now.outline
        if kind == "question":
            node = node_at(self.now, number, k, path)
            if (split := node.tree.nodes[node.node].split_number) is None:
                return Place("outputs", number, tree)
            return Place("prune", number, tree) if node.split.pruned else Place("split", number, tree, split)
        if kind == "output":
            return outline.nearest(Place("say" if self._labels else "outputs", number, tree))
        if kind == "rounds" and outline.round_count > number:
            return Place("outputs", number + 1)
        if kind in ("rounds", "nothing"):
            leading = self.now.target.leading_output(self.now.new_row.scores(outline.round_count))
            return Place("model", outline.round_count, leading)
        return Place("update" if kind == "scores" else "start")

    def effect(self) -> list[Parts]:
        """Returns the sentences that say what the change altered first."""
        (kind, number, k, _), now, before = self.first, self.now, self.before
        unit = "rounds" if len(now.trace.owners) > 1 else "trees"
        if kind == "start":
            starts = _apart(before.figures.start(k), now.figures.start(k))
            return [
                now.say(
                    "change.start_of" if now.target.owners else "change.start",
                    label=now.target.label(k),
                    **starts,
                )
            ]
        if kind == "rounds":
            way = "more" if now.outline.round_count > number else "fewer"
            added = abs(now.outline.round_count - before.outline.round_count)
            return [
                now.say(f"change.same_{unit}", count=number),
                now.say(f"change.{way}_{unit}", count=added),
            ]
        if kind == "nothing":
            name, old, new = self._new_row_predictions()
            if old.shown != new.shown:
                return [now.say("change.new_row", name=name, **_apart(old, new))]
        if kind not in ("question", "output"):
            return [now.say(f"change.{kind}")]
        tree = now.t(
            "change.tree_of" if unit == "rounds" else "change.tree", round=number, label=now.target.label(k)
        )
        same = [now.say(f"change.same_{unit}", count=number - 1)] if number > 1 else []
        return [*same, (self._other_question if kind == "question" else self._other_output)(tree)]

    def _new_row_predictions(self) -> tuple[str, Figure, Figure]:
        """Returns the name of what the ending predicts, with its figure before and now."""
        k = self.now.target.leading_output(self.now.new_row.scores(self.now.outline.round_count))
        old, new = (each.new_row.prediction(each.outline.round_count, k) for each in (self.before, self.now))
        return self.now.target.axis(k), old, new

    def _other_question(self, tree: str) -> Parts:
        _, number, k, path = self.first
        lessons = {"before": self.before, "now": self.now}
        asked = {
            when: lesson.rules.question_text(question)
            for when, lesson in lessons.items()
            if (question := _question_at(node_at(lesson, number, k, path)))
        }
        if len(asked) == 1:
            return self.now.say("change.grown" if "now" in asked else "change.ungrown", tree=tree, **asked)
        return self.now.say("change.question" if path else "change.root", tree=tree, **asked)

    @cached_property
    def _labels(self) -> dict[str, str]:
        """A whole tree's figure, such as AdaBoost's say, explains its outputs better than a leaf's does."""
        old, new = (
            as_text(each.chapter.tree_label(each, self.first.round)) for each in (self.before, self.now)
        )
        return {"before": old, "now": new} if old and new and old != new else {}

    def _other_output(self, tree: str) -> Parts:
        _, number, k, path = self.first
        if self._labels:
            return self.now.say("change.label", tree=tree, **self._labels)
        old, new = (node_at(lesson, number, k, path) for lesson in (self.before, self.now))
        facts = {"letter": leaf_letters(new.tree)[new.node], "label": self.now.target.label(k)}
        is_shared = len(self.now.trace.owners) < len(self.now.trace.start)
        key = "change.output_of" if is_shared else "change.output"
        return self.now.say(key, tree=tree, **facts, **_apart(old.output, new.output))

    def why(self, place: Place, path: str) -> list[Block]:
        """Answers "Why did it change?" with the gains of both questions, in both models."""
        require(self.changed_questions(place).get(path))
        t, lessons = self.now.t, (self.before, self.now)
        nodes = [node_at(lesson, place.round, place.output, path) for lesson in lessons]
        rows, remarks = list[GridRow](), list[Block]()
        for own, node in zip(lessons, nodes, strict=True):
            # A pruned split still has a gain, and that gain is why it was pruned.
            if node.tree.nodes[node.node].split_number is None:
                continue
            question, cells = node.split.question, list[Cell]()
            for lesson, at in zip(lessons, nodes, strict=True):
                cells.append(self._gain_cell(lesson, at, same_question_in(question, own.trace, lesson.trace)))
            if not rows or rows[0].cells[0] != own.rules.question_text(question):
                rows.append(GridRow([own.rules.question_text(question), *cells]))
        for when, side in (("before", 0), ("now", 1)):
            if reason := _reason(lessons[side], nodes[side], lessons[1 - side], nodes[1 - side]):
                remarks.append(Text(t(f"change.{when}_reason", reason=reason), "caption"))
        if any("–" in row.cells[1:] for row in rows):
            remarks.append(Text(t("change.cannot_ask"), "caption"))
        headers = ["", t("change.gain_before"), t("change.gain_now")]
        return [
            Text(t("player.why_changed"), "heading"),
            Grid(headers, rows, text_columns=(0,)),
            *(remarks or [Sentence(self.now.say("change.largest_wins"), "caption")]),
        ]

    def _gain_cell(self, lesson: Lesson, node: NodeFigures, question: Question | None) -> Cell:
        if question is None or not _divides(node, question):
            return "–"
        gain = node.gain(question)
        shown = earlier(gain) if lesson is self.before else gain.shown
        return Answer((_marked(shown),)) if question == _question_at(node) else _marked(shown)

    def results(self) -> list[Block]:
        """Compares how well the two models do, on held-out rows if both have some."""
        if not self.fits.have_same_target:
            return []
        t, lessons = self.now.t, (self.before, self.now)
        are_held_out = all(lesson.trace.held_out.any() for lesson in lessons)
        rows = []
        if self.now.target.classes:
            masks = [each.trace.held_out if are_held_out else ~each.trace.held_out for each in lessons]
            counts = [
                t("change.of", right=right_counts(lesson.trace, mask)[1], count=int(mask.sum()))
                for lesson, mask in zip(lessons, masks, strict=True)
            ]
            rows.append(GridRow([t("change.right"), *counts]))
        old, new = (
            (each.figures.held_out_loss if are_held_out else each.figures.mean_loss)(each.outline.round_count)
            for each in lessons
        )
        # Two different losses would be two numbers on unrelated scales, so each gets its own line.
        old_name, new_name = (lesson.of_loss("name") for lesson in lessons)
        if (old_name, self.before.settings.alpha) == (new_name, self.now.settings.alpha):
            rows.append(GridRow([new_name, _marked(earlier(old)), _marked(new.shown)]))
        elif not rows:
            rows += [
                GridRow([old_name, _marked(earlier(old)), "–"]),
                GridRow([new_name, "–", _marked(new.shown)]),
            ]
        name, old, new = self._new_row_predictions()
        rows.append(GridRow([t("change.of_new_row", name=name), _marked(earlier(old)), _marked(new.shown)]))
        which = t("change.held_out_rows" if are_held_out else "change.training_rows")
        blocks: list[Block] = [Grid([which, t("player.before"), t("player.after")], rows, text_columns=(0,))]
        if not self._have_same_rows(are_held_out):
            blocks.append(Text(t("change.other_rows"), "caption"))
        return blocks

    def _have_same_rows(self, are_held_out: bool) -> bool:
        old, new = (
            lesson.data.row_numbers[lesson.trace.held_out == are_held_out] - 1
            for lesson in (self.before, self.now)
        )
        return self.earlier_rows is not None and old.tolist() == self.earlier_rows[new].tolist()


def _marked(shown: Shown) -> Shown:
    """A grid's cell is one piece of text, so its ≈ goes inside it."""
    return Shown.verbatim(shown.about, shown.figure)


def _apart(before: Figure, now: Figure) -> dict[str, Any]:
    """Returns two unequal figures as a sentence's arguments, with more digits if they would look equal."""
    old, new = earlier(before), now.shown
    if old.number == new.number:
        old = Shown(f"{before.value:.12g}", False, old.figure)
        new = Shown(f"{now.value:.12g}", False, new.figure)
    return {"before": old, "now": new}


def _question_at(node: NodeFigures) -> Question | None:
    return node.split.question if node.tree.children(node.node) else None


def _divides(node: NodeFigures, question: Question) -> bool:
    return all(len(side.rows) for side in node.sides(question))


def _reason(lesson: Lesson, node: NodeFigures, other: Lesson, other_node: NodeFigures) -> str:
    """Says why one model did not ask the other's question, where the gains alone do not say it."""
    t, replay = lesson.t, lesson.figures.replay(node.number, lesson.trace.tree_of(node.k))
    if _question_at(node) is None:
        return t("change.not_split", reason=t(f"stop.{replay.stop_reason(node.node)}"))
    if node.split.forced:
        return t("change.forced")
    rival = _question_at(other_node)
    rival = rival and same_question_in(rival, other.trace, lesson.trace)
    if rival is None or not _divides(node, rival):
        return ""
    if node.sides(rival)[0].rows.tolist() == node.sides(node.split.question)[0].rows.tolist():
        return t("change.same_rows")
    lead = node.gain(node.split.question).value - node.gain(rival).value
    if abs(lead) <= replay.criterion.tolerance:
        return t("change.tied")
    return "" if lead > 0 else t("change.not_allowed")
