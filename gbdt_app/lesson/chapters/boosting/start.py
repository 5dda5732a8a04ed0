"""The first step: one guess for every row."""

from gbdt_app.lesson import grids
from gbdt_app.lesson.blocks import Beside, Block, Grid, Shares, Step, Text
from gbdt_app.lesson.chapters.boosting.residuals import rows_chart
from gbdt_app.lesson.lesson import Lesson
from gbdt_app.lesson.outline import Place
from gbdt_engine._inspect import Indices


def step(lesson: Lesson, place: Place) -> Step:
    t, trace, target, training = lesson.t, lesson.trace, lesson.target, lesson.figures.training
    groups, label = target.groups(training), target.label(0)
    start, first = lesson.figures.start(0).shown, lesson.figures.row(0).prediction(0, 0)
    counts = [t("start.class_count", label=tag.text, count=len(rows)) for tag, rows in groups]
    how = "best" if lesson.settings.base_prediction is None else "chosen"
    sentences = [
        t(f"start.goal.{target.kind}", target=target.name, count=len(training), counts=counts),
        lesson.of_loss(f"start.{how}", score=start.about, probability=first.shown.about, label=label),
    ]
    worked: list[Block] = [formula(lesson, k) for k in range(len(trace.start))]
    if lesson.formulas.has_link:
        worked.append(
            lesson.arithmetic.line(target.axis(0) if target.owners else lesson.of_loss("prediction"), first)
        )
    if target.classes:
        tag, right = groups[trace.classify(trace.scores[0])[0]]
        wrong = len(training) - len(right)
        sentences.append(t("start.right", label=tag.text, right=len(right), wrong=wrong))
        worked.insert(0, Shares([(tag, len(rows)) for tag, rows in groups]))
    else:
        sentences.append(lesson.of_loss("start.error", loss=lesson.figures.mean_loss(0).shown.about))
        worked.append(rows_chart(lesson, Place("residuals"), with_gaps=False))
    if facts := lesson.formulas.start_coincidence(lesson.figures):
        worked.append(Text(lesson.of_loss("start.coincidence", **facts), "note"))
    table = grid(lesson, place, lesson.rows.on_show(), grids.FEATURES_ON_SCREEN)
    return Step(t("stage.start"), t("start.title"), sentences, [Beside([table], worked, 0.57)])


def formula(lesson: Lesson, k: int) -> Block:
    return lesson.arithmetic.line(
        lesson.target.owner_or(k, lesson.t("word.start_score")), lesson.figures.start(k)
    )


def grid(lesson: Lesson, place: Place, rows: Indices, most_features: int | None = None) -> Grid:
    columns = [*grids.feature_columns(lesson, rows, most_features), grids.target_column(lesson, rows)]
    if lesson.target.classes:
        guess = lesson.trace.classify(lesson.trace.scores[0])[0]
        marks = ["✓" if lesson.data.class_of_row[row] == guess else "✗" for row in rows]
        columns.append((lesson.t("grid.right"), marks))
    return grids.row_grid(lesson, rows, columns)
