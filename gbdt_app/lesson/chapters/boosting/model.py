"""The last step: the whole model as a sum."""

from gbdt_app.lesson.advice import notes_at
from gbdt_app.lesson.blocks import Block, Formula, Step
from gbdt_app.lesson.chapters.ending import why_stopped
from gbdt_app.lesson.diagrams import model_diagram
from gbdt_app.lesson.lesson import Lesson
from gbdt_app.lesson.outline import Place
from gbdt_app.lesson.prediction import Prediction
from gbdt_app.lesson.printing import as_text
from gbdt_app.lesson.results import result

_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


def step(lesson: Lesson, place: Place) -> Step:
    t, count = lesson.t, lesson.outline.round_count
    rate, row = lesson.figures.rate.shown, lesson.rows.example
    sentences = [
        t.sentences([*map(as_text, result(lesson))]),
        lesson.of_loss("model.sum", count=count, rate=rate, label=lesson.target.label(place.output)),
        why_stopped(lesson),
    ]
    terms = [
        f"{rate} × γ{str(number).translate(_SUBSCRIPTS)}" for number in sorted({1, min(2, count), count})
    ]
    if count > 3:
        terms.insert(2, "…")
    blocks: list[Block] = [
        model_diagram(lesson, sorted({1, count}), place.output, lesson.rows.followed_values),
        Formula(t("word.score"), (" + ".join(["F = F₀", *terms]),)),
        *Prediction(lesson, lesson.figures.row(row)).score_arithmetic(place.output, lesson.row_name(row)),
        *map(lesson.note, notes_at(lesson, place)),
    ]
    return Step(t("stage.model"), t("model.title"), sentences, blocks)
