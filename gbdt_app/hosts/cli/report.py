"""What `gbdt-lab fit` prints."""

from collections.abc import Sequence
from typing import Any

from gbdt_app.lesson.advice import diagnose
from gbdt_app.lesson.chapters import open_lesson
from gbdt_app.lesson.lesson import Lesson
from gbdt_app.lesson.panes.grids import GridColumn, column_grid
from gbdt_app.lesson.rules import Rules
from gbdt_app.lesson.steps.cover import cover
from gbdt_app.lesson.steps.paper import section_of
from gbdt_app.lesson.views.prediction import Prediction
from gbdt_app.locales import Translator
from gbdt_app.project import Project
from gbdt_app.render.plain import block_lines, one_line, step_text
from gbdt_app.tables import Table
from gbdt_app.tables.values import is_blank
from gbdt_engine._inspect import Note, Trace, TreeReplay, VotingTree, Weighted, out_of_bag

_PREDICTIONS_WORKED = 3


def as_text(trace: Trace, t: Translator, notes: Sequence[Note], new_rows: Table | None) -> str:
    lesson = open_lesson(trace, t)
    rounds = lesson.outline.default_rounds()
    parts = ["\n".join([step_text(cover(lesson, rounds)), *(one_line(t.explain(note)) for note in notes)])]
    parts += [step_text(section_of(lesson, place)) for place in lesson.outline.exported(rounds)]
    if new_rows is not None:
        lines = [f"== {t('page.predict')} ==", *_prediction_lines(lesson, new_rows)]
        parts.append("\n".join(map(one_line, lines)))
    return "\n\n".join(part.rstrip() for part in parts)


def _prediction_lines(lesson: Lesson, new_rows: Table) -> list[str]:
    t, values, lines = lesson.t, lesson.data.encode(new_rows.for_engine()), []
    for row in range(min(len(new_rows), _PREDICTIONS_WORKED)):
        walk = Prediction(lesson, values[:, [row]])
        lines.append(t("row_number", row=row + 1))
        lines += block_lines([*walk.remarks(), *walk.arithmetic(walk.leading_output)])
    answers, probabilities = lesson.target.answers(lesson.trace.ensemble.final_scores(values))
    columns: list[GridColumn] = [
        (t("word.row"), [str(row + 1) for row in range(len(answers))]),
        (lesson.target.name, [lesson.target.answer_text(answer) for answer in answers]),
    ]
    for tag, column in zip(lesson.target.classes, probabilities.T, strict=True):
        columns.append((f"p({tag.text})", [lesson.figures.digits.probability(p).about for p in column]))
    return [*lines, *block_lines([column_grid(columns)])]


def as_json(
    project: Project, trace: Trace, t: Translator, notes: Sequence[Note], new_rows: Table | None
) -> dict[str, Any]:
    """Builds the output of --json. Its fields are public, and docs/command-line.md lists them."""
    data = trace.data
    in_english = open_lesson(trace, Translator())  # programs read the rules, whatever the language
    rules = Rules(data, in_english.t, shortens_names=False)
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
                "missing": int(is_blank(project.table.values[name])[data.row_numbers - 1].sum()),
            }
            for name in project.table.names
            if name != project.target
        ],
        "baseline": trace.start.tolist(),
        "trees": [
            _tree(in_english, rules, TreeReplay(trace, number, output))
            for number in range(1, len(trace.rounds) + 1)
            for output in range(len(trace.owners))
        ],
        "loss": [  # each round measures its own loss, which under Huber uses that round's δ
            float(trace.reported_losses(scores, trace.loss.at(data.observed, scores))[~trace.held_out].mean())
            for scores in trace.scores
        ],
        "scores": trace.scores[-1].tolist(),
    }
    if "out_of_bag" in in_english.chapter.convergence:
        document["out_of_bag_error"] = [each.error if len(each.rows) else None for each in out_of_bag(trace)]
    if new_rows is not None:
        document["predictions"] = _predictions(in_english, new_rows)
    document["notes"] = [{"code": note.code, "text": t.explain(note)} for note in [*notes, *diagnose(trace)]]
    return document


def _tree(lesson: Lesson, rules: Rules, replay: TreeReplay) -> dict[str, Any]:
    tree, trace = replay.tree, replay.trace
    leaves = []
    for leaf in tree.leaves():
        rows = lesson.data.row_numbers[(replay.leaves.of_row == leaf) & replay.drawn].tolist()
        leaves.append({"rule": rules.rule(tree, leaf), "rows": rows, "output": tree.outputs[leaf].tolist()})
        if isinstance(tree, VotingTree):
            leaves[-1]["vote"] = lesson.data.classes[tree.votes[leaf]]
    owner = lesson.data.task.owners[replay.output] if len(trace.owners) > 1 else None
    described = {"round": replay.round_number, "class": owner, "leaves": leaves}
    if isinstance(criterion := replay.criterion, Weighted):
        described["weights"] = criterion.weights.tolist()
    return described | ({"error": tree.error, "say": tree.say} if isinstance(tree, VotingTree) else {})


def _predictions(lesson: Lesson, new_rows: Table) -> list[dict[str, Any]]:
    scores = lesson.trace.ensemble.final_scores(lesson.data.encode(new_rows.for_engine()))
    answers, probabilities = lesson.target.answers(scores)
    rows = zip(scores.tolist(), probabilities.tolist(), answers, strict=True)
    return [{"score": score, "probability": p or None, "prediction": answer} for score, p, answer in rows]
