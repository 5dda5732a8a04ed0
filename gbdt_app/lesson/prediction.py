"""One new row's way through the model."""

import math
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pandas as pd

from gbdt_app.lesson import arithmetic
from gbdt_app.lesson.blocks import Block, Chart, Diagram, Formula, Grid, Series, Text
from gbdt_app.lesson.diagrams import model_diagram
from gbdt_app.lesson.figures import given, relation
from gbdt_app.lesson.grids import column_grid, figure_column
from gbdt_app.lesson.lesson import Lesson
from gbdt_engine._inspect import UNSEEN, Floats, round_by_hand, route

TERMS_WRITTEN_OUT = 6
_MOST_BARS = 6
_MOST_UPRIGHT_BARS = 3


class Prediction:
    def __init__(self, lesson: Lesson, values: Floats, rounds_done: int | None = None) -> None:
        """`values` is the row, as columns × 1."""
        self.lesson, self.values, trace = lesson, values, lesson.trace
        self.count = rounds_done or len(trace.rounds)
        self.scores = np.vstack(list(trace.ensemble.staged_scores(values)))[: self.count + 1]
        self.outputs = np.vstack(
            [trace.ensemble.round_outputs(number, values) for number in range(1, self.count + 1)]
        )

    def predicted_class(self, threshold: float = 0.5) -> int:
        return int(self.lesson.trace.classify(self.scores[-1:], threshold)[0])

    def verdict(self, threshold: float) -> list[Block]:
        lesson, t = self.lesson, self.lesson.t
        predicted = lesson.trace.scoring.predictions(self.scores[-1])
        if not lesson.classes:
            return [
                Text(
                    f"{lesson.target} {relation(shown := lesson.prediction(predicted[0]))} {shown}", "verdict"
                )
            ]
        winner = self.predicted_class(threshold)
        output = 0 if lesson.task == "binary" else winner
        if lesson.task == "multiclass":
            reason = "highest"
        else:
            reason = "on_threshold" if predicted[0] == threshold else "above" if winner else "below"
        facts = {
            "label": lesson.output_class(output),
            "probability": lesson.prediction(predicted[output]).about,
        }
        return [
            Text(f"{lesson.target} = {lesson.classes[winner].text}", "verdict"),
            Text(t(f"predict.reason.{reason}", threshold=given(threshold), **facts)),
        ]

    def remarks(self) -> list[Block]:
        lesson, notes = self.lesson, []
        for column, feature in enumerate(lesson.data.features):
            cell, name = self.values[column, 0], lesson.column_name(column)
            if feature.kind == "category" and cell == UNSEEN:
                notes.append(lesson.t("predict.unseen", column=name))
            elif math.isnan(cell):
                notes.append(lesson.t("predict.blank", column=name))
        return [Text(note, "note") for note in notes]

    def trees(self, rounds: list[int], output: int, lit: bool = True) -> Diagram:
        return model_diagram(self.lesson, rounds, output, self.values, lit)

    def arithmetic(self, output: int) -> list[Block]:
        lesson = self.lesson
        blocks = self.score_arithmetic(output, lesson.t("word.score"))
        if lesson.classes:
            label = f"p({lesson.output_class(output)})"
            blocks.append(arithmetic.probability_formula(lesson, self.scores[-1], output, label))
        return blocks

    def score_arithmetic(self, output: int, subject: str) -> list[Block]:
        """The sum written out, or running totals where rounding makes one long sum come out differently."""
        lesson, t, kept = self.lesson, self.lesson.t, self.lesson.figures.kept
        scores, outputs = self.scores[:, output], self.outputs[:, output]
        long_sum = scores[0] + lesson.settings.learning_rate * outputs.sum()
        decimals = lesson.settings.decimals
        blocks: list[Block]
        if decimals is not None and round_by_hand(np.array(long_sum), decimals) != scores[-1]:
            blocks = [Text(t("predict.running_totals", subject=subject), "caption")]
            for number in range(max(1, self.count - TERMS_WRITTEN_OUT + 1), self.count + 1):
                label = t("tree_number", round=number)
                blocks.append(
                    arithmetic.update_formula(
                        lesson, scores[number - 1], outputs[number - 1], scores[number], label
                    )
                )
        else:
            figures = [kept(scores[0]), *map(kept, outputs)]
            terms = [figures[0], *(f"{lesson.rate} × {each.term}" for each in figures[1:])]
            if self.count > TERMS_WRITTEN_OUT:
                terms[4:-1] = ["…"]
            ending = lesson.figures.outcome(long_sum, kept(scores[-1]), *figures)
            blocks = [Formula(subject, (f"F {relation(*figures)} {' + '.join(terms)}", *ending))]
        return blocks

    def waterfall(self, output: int) -> Chart:
        """From the start score to the final one. Many trees are added up in runs."""
        t, kept, scores = self.lesson.t, self.lesson.figures.kept, self.scores[:, output]
        edges = np.unique(np.linspace(0, self.count, min(self.count, _MOST_BARS) + 1).round().astype(int))
        names = [
            t("tree_number", round=b) if b == a + 1 else t("predict.trees", first=a + 1, last=b)
            for a, b in pairwise(edges)
        ]
        lows, highs = scores[edges[:-1]], scores[edges[1:]]
        moves = [
            ("+" if move > 0 else "") + kept(move) if kept(move).exact else kept(move).about
            for move in highs - lows
        ]
        first, last = t("stage.start"), t("word.score")
        series = [
            Series("bars", [first], scores[:1], "muted", labels=[kept(scores[0]).about]),
            Series("bars", names, highs, "followed", low=lows, labels=moves),
            Series("bars", [last], scores[-1:], "accent", labels=[kept(scores[-1]).about]),
        ]
        if self.count <= _MOST_UPRIGHT_BARS:
            return Chart(series, "", t("axis.score"), "category", height=230)
        # Many figures would collide on the bars, so they go beside the names.
        named = [replace(s, x=list(map("{}: {}".format, s.x, s.labels)), labels=()) for s in series]
        return Chart(named, "", t("axis.score"), "category", height=270, sideways=True)

    def running_totals(self, output: int) -> Grid:
        lesson, t, kept = self.lesson, self.lesson.t, self.lesson.figures.kept
        trees = [trees[output] for trees in lesson.trace.rounds[: self.count]]
        rules = [lesson.rule_text(tree, int(route(tree.splits, self.values)[0])) for tree in trees]
        columns = [
            (t("word.tree"), [str(number) for number in range(1, self.count + 1)]),
            (t("grid.rule"), rules),
            figure_column("γ", [kept(gamma) for gamma in self.outputs[:, output]]),
            figure_column(t("grid.new_score"), [kept(score) for score in self.scores[1:, output]]),
        ]
        return column_grid(columns, text_columns=(1,))


def predicted_table(lesson: Lesson, frame: pd.DataFrame, threshold: float = 0.5) -> pd.DataFrame:
    """New rows with the model's answers beside them."""
    t, trace = lesson.t, lesson.trace
    scores = trace.ensemble.final_scores(lesson.data.encode(frame))
    name = t("predict.column", target=lesson.target)
    if lesson.classes:
        answers = pd.DataFrame(
            trace.probabilities(scores), columns=[f"p({tag.text})" for tag in lesson.classes]
        )
        answers.insert(0, name, [lesson.classes[k].text for k in trace.classify(scores, threshold)])
    else:
        answers = pd.DataFrame({name: scores[:, 0]})
    for name in answers.columns:
        unused = name
        while unused in frame.columns:  # the file may be an earlier download
            unused += "′"
        frame = frame.assign(**{unused: answers[name].to_numpy()})
    return frame
