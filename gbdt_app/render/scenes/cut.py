"""The cut that the reader drags. Every gain is worked out here."""

from typing import Any

import numpy as np

from gbdt_app.lesson.lesson import Lesson
from gbdt_app.lesson.maths.figures import NodeFigures
from gbdt_app.lesson.steps.cuts import Cuts
from gbdt_app.lesson.workings.finding import split_node_at
from gbdt_app.render.markup import parts_html
from gbdt_app.render.scenes.boxes import counts_in
from gbdt_app.render.scenes.table import class_places
from gbdt_engine._inspect import Candidate, Question

Json = dict[str, Any]
_MOST_CUTS, _MOST_CATEGORIES = 200, 30
_SPOTS_A_CUT = 1.2
_FEWEST_TO_DRAG = 15


def column_cuts(lesson: Lesson, number: str, output: str, path: str, column: str) -> Json:
    return cuts_part(lesson, split_node_at(lesson, int(number), int(output), path), int(column), _MOST_CUTS)


def typed_cut(
    lesson: Lesson, number: str, output: str, path: str, column: str, value: str, blank: str
) -> Json:
    cuts = Cuts(lesson, split_node_at(lesson, int(number), int(output), path))
    tried = cuts.tried(Question(int(column), "at_most", float(value), blank == "yes"))
    if tried is None:
        return {"refusal": lesson.t("error.split_impossible", count=lesson.settings.min_samples_leaf)}
    return _cut(cuts, tried)


def cuts_part(lesson: Lesson, node: NodeFigures, column: int, most: int) -> Json:
    cuts, kind = Cuts(lesson, node), lesson.data.features[column].kind
    most = min(most, _MOST_CATEGORIES if kind == "category" else _MOST_CUTS)
    cells = lesson.data.values[column]
    known = node.rows[~np.isnan(cells[node.rows])] if kind != "category" else node.rows[:0]
    ends = [float(cells[known].min()), float(cells[known].max())] if len(known) else []
    stride = 1 if lesson.rows.are_tokens else -(-len(known) // round(most * _SPOTS_A_CUT)) or 1
    heights, classes = np.zeros(len(cells)), class_places(lesson)
    heights[node.rows] = (node.heights - node.heights.min()) / (np.ptp(node.heights) or 1.0)
    return {
        "path": node.path,
        "column": column,
        "kind": kind,
        "hasBlanks": cuts.has_blanks(column),
        "isForced": cuts.made.forced,
        "isSparse": most < _FEWEST_TO_DRAG,  # so the player asks for the rest
        "best": {
            "question": lesson.rules.question_text(cuts.best.question),
            "gain": parts_html(cuts.gain_shown(cuts.best).marked),
        },
        "cuts": [_cut(cuts, candidate) for candidate in cuts.candidates(column, most)],
        "ends": ends,
        "endNames": [lesson.rules.cell_text(column, end) for end in ends],
        "spots": [
            [int(row), int(classes[row]), float(cells[row]), round(float(heights[row]), 2)]
            for row in known[::stride]
        ],
    }


def _cut(cuts: Cuts, candidate: Candidate) -> Json:
    lesson, (question, gain) = cuts.lesson, candidate
    rows = cuts.node.rows[question.answers(lesson.data.values)[cuts.node.rows]]
    if question.test == "at_most":
        typed = lesson.rules.threshold_text(question).replace("−", "-")
    else:
        typed = lesson.rules.cell_text(question.column, question.value) if question.test == "equals" else ""
    return {
        "test": question.test,
        "value": question.value,
        "blankIsYes": question.blank_is_yes,
        "typed": typed,
        "question": lesson.rules.question_text(question),
        "gain": parts_html(cuts.gain_shown(candidate).marked),
        "share": round(max(0.0, min(gain / cuts.best.gain, 1.0)), 3) if cuts.best.gain > 0 else 0,
        "isBest": cuts.is_best(candidate),
        "isMade": question == cuts.made.question,
        "yesCounts": counts_in(lesson, cuts.node, rows),
        "yesCount": len(rows),
        "yesAmounts": cuts.node.amounts(rows),
        "yesRows": rows.tolist() if lesson.rows.are_tokens else [],
    }
