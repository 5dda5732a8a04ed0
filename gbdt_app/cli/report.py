"""What `gbdt-lab fit` prints."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from gbdt_app.lesson.advice import diagnose
from gbdt_app.lesson.figures import figure
from gbdt_app.lesson.grids import column_grid
from gbdt_app.lesson.lesson import Lesson
from gbdt_app.lesson.prediction import Prediction
from gbdt_app.lesson.steps import build_step, cover
from gbdt_app.locales import Translator
from gbdt_app.project import Project
from gbdt_app.render.plain import block_lines, one_line, step_text
from gbdt_engine._inspect import Note, Trace, TreeReplay

_PREDICTIONS_WORKED = 3


def as_text(trace: Trace, t: Translator, notes: Sequence[Note], new_rows: pd.DataFrame | None) -> str:
    lesson = Lesson(trace, t)
    rounds = lesson.outline.default_rounds()
    parts = ["\n".join([step_text(cover(lesson, rounds)), *(one_line(t.explain(note)) for note in notes)])]
    parts += [step_text(build_step(lesson, place)) for place in lesson.outline.exported(rounds)]
    if new_rows is not None:
        parts.append(
            "\n".join(map(one_line, [f"== {t('page.predict')} ==", *_prediction_lines(lesson, new_rows)]))
        )
    return "\n\n".join(part.rstrip() for part in parts)


def _prediction_lines(lesson: Lesson, new_rows: pd.DataFrame) -> list[str]:
    t, values, lines = lesson.t, lesson.data.encode(new_rows), []
    for row in range(min(len(new_rows), _PREDICTIONS_WORKED)):
        walk = Prediction(lesson, values[:, [row]])
        output = walk.predicted_class() if lesson.task == "multiclass" else 0
        lines += [t("row_number", row=row + 1), *block_lines([*walk.remarks(), *walk.arithmetic(output)])]
    answers = _predictions(lesson.trace, new_rows)
    columns = [(t("word.row"), [str(row + 1) for row in range(len(answers))])]
    if lesson.classes:
        columns.append((lesson.target, [str(answer["prediction"]) for answer in answers]))
    else:
        columns.append((lesson.target, [figure(answer["prediction"]).about for answer in answers]))
    for k, tag in enumerate(lesson.classes):
        columns.append(
            (f"p({tag.text})", [lesson.prediction(answer["probability"][k]).about for answer in answers])
        )
    return [*lines, *block_lines([column_grid(columns)])]


def as_json(
    project: Project, trace: Trace, t: Translator, notes: Sequence[Note], new_rows: pd.DataFrame | None
) -> dict[str, Any]:
    """The fields are public; docs/command-line.md lists them."""
    data, with_target = trace.data, project.table.frame.iloc[trace.data.row_numbers - 1]
    in_english = Lesson(
        trace, Translator()
    )  # programs read the rules, so they are the same in every language
    document = {
        "task": data.task.name,
        "target": project.target,
        "classes": list(data.classes),
        "rows": len(data.observed),
        "columns": [
            {
                "name": name,
                "kind": "category" if project.table.kind(name) == "category" else "number",
                "used": name in project.features,
                "missing": int(with_target[name].isna().sum()),
            }
            for name in project.table.names
            if name != project.target
        ],
        "baseline": trace.start.tolist(),
        "trees": [
            _tree(in_english, TreeReplay(trace, number, output))
            for number in range(1, len(trace.rounds) + 1)
            for output in range(len(trace.start))
        ],
        "loss": trace.training_losses.tolist(),
        "scores": trace.scores[-1].tolist(),
    }
    if new_rows is not None:
        document["predictions"] = _predictions(trace, new_rows)
    return document | {
        "notes": [{"code": note.code, "text": t.explain(note)} for note in [*notes, *diagnose(trace)]]
    }


def _tree(lesson: Lesson, replay: TreeReplay) -> dict[str, Any]:
    leaves = [
        {
            "rule": lesson.rule(replay.tree, leaf),
            "rows": lesson.data.row_numbers[
                np.flatnonzero((replay.leaves.of_row == leaf) & replay.drawn)
            ].tolist(),
            "output": float(replay.tree.outputs[leaf]),
        }
        for leaf in replay.tree.leaves()
    ]
    owner = lesson.data.classes[replay.output] if lesson.task == "multiclass" else None
    return {"round": replay.round_number, "class": owner, "leaves": leaves}


def _predictions(trace: Trace, new_rows: pd.DataFrame) -> list[dict[str, Any]]:
    scores = trace.ensemble.final_scores(trace.data.encode(new_rows))
    if trace.data.task.name == "regression":
        return [{"score": score, "probability": None, "prediction": score[0]} for score in scores.tolist()]
    answers = zip(scores.tolist(), trace.probabilities(scores).tolist(), trace.classify(scores), strict=True)
    return [
        {"score": score, "probability": p, "prediction": trace.data.classes[k]} for score, p, k in answers
    ]
