"""The figures that paper adds to gradient boosting's steps. The stage shows them on a click."""

import numpy as np

from gbdt_app.lesson.blocks import Block, Grid, Shares, Text
from gbdt_app.lesson.lesson import Lesson
from gbdt_app.lesson.maths.printing import as_text, in_figures
from gbdt_app.lesson.outline import Place
from gbdt_app.lesson.panes import grids
from gbdt_app.lesson.panes.grids import column_grid, figure_column
from gbdt_app.lesson.steps.moves import got_worse
from gbdt_app.methods.boosting.workings import row_working
from gbdt_engine._inspect import Indices, leaf_letters

_LEAVES_WRITTEN_OUT = 4


def start_appendix(lesson: Lesson) -> list[Block]:
    t, trace, target, figures = lesson.t, lesson.trace, lesson.target, lesson.figures
    blocks: list[Block] = [start_formula(lesson, k) for k in range(1, len(trace.start))]
    if target.classes:
        groups = target.groups(figures.training)
        tag, right = groups[trace.classify(trace.scores[0])[0]]
        said = t("start.right", label=tag.text, right=len(right), wrong=len(figures.training) - len(right))
        blocks += [Shares([(tag, len(rows)) for tag, rows in groups]), Text(said)]
    else:
        blocks.append(lesson.arithmetic.mean(lesson.of_loss("name"), figures.mean_loss(0)))
    if facts := lesson.formulas.start_coincidence(figures):
        blocks.append(Text(lesson.of_loss("start.coincidence", **facts), "note"))
    return blocks


def start_formula(lesson: Lesson, k: int) -> Block:
    label = lesson.target.owner_or(k, lesson.t("word.start_score"))
    return lesson.arithmetic.line(label, lesson.figures.start(k))


def residuals_table(lesson: Lesson, place: Place, rows: Indices) -> Grid:
    done, k, own = place.round - 1, place.output, [lesson.figures.row(row) for row in rows]
    columns = [grids.target_column(lesson, rows)]
    if lesson.target.classes:
        columns.append(figure_column("y", [row.observed(k) for row in own]))
    columns.append(figure_column(None, [row.prediction(done, k) for row in own]))
    if not lesson.trace.loss.gradient_is_gap:
        columns.append(figure_column(lesson.t("grid.gap"), [row.gap(done, k) for row in own], result=True))
    residuals = [row.residual(done, k) for row in own]
    columns.append(figure_column(lesson.t("grid.residual"), residuals, result=True))
    return grids.row_grid(lesson, rows, columns, lesson.replay(place).drawn)


def row_appendix(lesson: Lesson, place: Place, worked_out: int) -> list[Block]:
    """Works out the example row, which paper follows throughout, unless the step has already done so."""
    return [] if worked_out == lesson.rows.example else row_working(lesson, place, lesson.rows.example)


def residuals_appendix(lesson: Lesson, place: Place, worked_out: int) -> list[Block]:
    blocks = row_appendix(lesson, place, worked_out)
    if len(skipped := np.flatnonzero(~lesson.replay(place).drawn & ~lesson.trace.held_out)):
        said = lesson.t("residuals.subsample", count=len(skipped), rows=lesson.rows.listed(skipped))
        blocks.append(Text(said))
    return blocks


def outputs_appendix(lesson: Lesson, place: Place, worked_out: int) -> list[Block]:
    """Works out the leaves that the step did not (of a large tree, only the example's), and lists all."""
    letters = leaf_letters(lesson.replay(place).tree)
    nodes = list(letters) if len(letters) <= _LEAVES_WRITTEN_OUT else [lesson.focus_leaf(place)]
    lines = [
        lesson.arithmetic.output(lesson.t("leaf_name", letter=letters[node]), lesson.node(place, node))
        for node in nodes
        if node != worked_out
    ]
    return [*lines, _leaves_grid(lesson, place)]


def _leaves_grid(lesson: Lesson, place: Place) -> Grid:
    """Returns a table of each leaf's rule, sums and output, and why it was not split."""
    t, replay = lesson.t, lesson.replay(place)
    letters = leaf_letters(replay.tree)
    leaves = [lesson.node(place, leaf) for leaf in letters]
    columns = [
        (t("word.leaf"), list(letters.values())),
        (t("grid.rule"), [lesson.rules.rule_text(replay.tree, leaf) for leaf in letters]),
        figure_column(t("grid.rows"), [leaf.size for leaf in leaves]),
        *(figure_column(None, terms) for terms in zip(*map(lesson.formulas.leaf_terms, leaves), strict=True)),
        figure_column(None, [leaf.output for leaf in leaves]),
        (t("grid.why_not_split"), [t(f"stop.{replay.stop_reason(leaf)}") for leaf in letters]),
    ]
    return column_grid(columns, text_columns=(1, len(columns) - 1))


def update_table(lesson: Lesson, place: Place, rows: Indices) -> Grid:
    t, replay, done, k = lesson.t, lesson.replay(place), place.round, place.output
    own, letters = [lesson.figures.row(row) for row in rows], leaf_letters(replay.tree)
    leaves = replay.leaves.of_row[rows].tolist()
    outputs = [lesson.node(place, leaf).output for leaf in leaves]
    steps = [f"+ {as_text(in_figures(lesson.figures.rate * output))}" for output in outputs]
    columns = [
        grids.target_column(lesson, rows),
        (t("word.leaf"), [letters[leaf] for leaf in leaves]),
        figure_column(t("grid.old_score"), [row.score(done - 1, k) for row in own]),
        (figure_column(t("grid.step"), outputs)[0], steps),
        figure_column(t("grid.new_score"), [row.score(done, k) for row in own], result=True),
    ]
    if not lesson.outline.ends_round(place):
        return grids.row_grid(lesson, rows, columns, replay.drawn)
    if lesson.formulas.has_link:
        predictions = [row.prediction(done, k) for row in own]
        columns.append(figure_column(lesson.of_loss("new_prediction"), predictions, result=True))
    columns += [
        figure_column(t("grid.old_residual"), [row.gap(done - 1, k) for row in own]),
        figure_column(t("grid.new_residual"), [row.gap(done, k) for row in own], result=True),
    ]
    return grids.row_grid(lesson, rows, columns, replay.drawn, got_worse(lesson, done))


def softmax_table(lesson: Lesson, place: Place, rows: Indices) -> Grid:
    done, own, owners = place.round, [lesson.figures.row(row) for row in rows], lesson.target.owners
    columns = [grids.target_column(lesson, rows)]
    for k, owner in enumerate(owners):
        columns.append(figure_column(f"F({owner})", [row.score(done, k) for row in own]))
    for k, owner in enumerate(owners):
        columns.append(figure_column(f"p({owner})", [row.prediction(done, k) for row in own], result=True))
    return grids.row_grid(lesson, rows, columns, worse=got_worse(lesson, done))
