"""The steps of the walkthrough. The page, the slides, the handout and the terminal all show these."""

from collections.abc import Callable, Sequence
from dataclasses import asdict

import numpy as np

from gbdt_app.lesson import arithmetic, grids
from gbdt_app.lesson.advice import diagnose, loss_rise, rounding_stall
from gbdt_app.lesson.blocks import (
    Beside,
    Block,
    Chart,
    Formula,
    Grid,
    GridRow,
    Result,
    Series,
    Shares,
    Step,
    Text,
)
from gbdt_app.lesson.diagrams import model_diagram
from gbdt_app.lesson.figures import figure, given
from gbdt_app.lesson.lesson import Lesson
from gbdt_app.lesson.outline import Place, Stage
from gbdt_app.lesson.prediction import Prediction
from gbdt_app.lesson.tree_steps import outputs_step, prune_step, split_step
from gbdt_app.locales import Translator
from gbdt_engine import Settings
from gbdt_engine._inspect import CHOICES, Note, label_text, largest_move

_ROWS_IN_CHART = 60


def build_step(lesson: Lesson, place: Place) -> Step:
    return _BUILDERS[place.stage](lesson, place)


def notes_at(lesson: Lesson, place: Place) -> list[Note]:
    """The surprises that belong to a step."""
    if place.stage == "model":
        return diagnose(lesson.trace)
    if place == lesson.outline.round_places(place.round)[-1]:
        found = (loss_rise(lesson.trace, place.round), rounding_stall(lesson.trace, place.round))
        return [note for note in found if note]
    return []


def settings_in_words(settings: Settings, t: Translator) -> list[tuple[str, str]]:
    """The three main settings, and any other that is not at its default."""
    defaults = asdict(Settings())
    return [
        (t(f"setting.{name}"), t(f"choice.{value}") if name in CHOICES else label_text(value))
        for place, (name, value) in enumerate(asdict(settings).items())
        if place < 3 or value != defaults[name]
    ]


def cover(lesson: Lesson, rounds: Sequence[int]) -> Step:
    """The front of an export: what was fitted, how, and what the export leaves out."""
    t = lesson.t
    table = Grid(
        [t("sidebar.settings"), ""],
        [GridRow(pair) for pair in settings_in_words(lesson.settings, t)],
        "",
        (0,),
    )
    about = t("cover.table", rows=lesson.row_count, columns=len(lesson.data.features), target=lesson.target)
    return Step(
        t("app_name"), t("cover.title", target=lesson.target), [about, *_omissions(lesson, rounds)], [table]
    )


def _omissions(lesson: Lesson, rounds: Sequence[int]) -> list[str]:
    """What an export of these rounds leaves out."""
    t, outline, said = lesson.t, lesson.outline, []
    if missing := sorted(set(range(1, outline.round_count + 1)) - set(rounds)):
        starts = [number for number in missing if number - 1 not in missing]
        ends = [number for number in missing if number + 1 not in missing]
        spans = [str(a) if a == b else f"{a}–{b}" for a, b in zip(starts, ends, strict=True)]
        said.append(t("export.rounds_left_out", rounds=spans, count=outline.round_count))
    if any(outline.skips(place) for number in rounds for place in outline.round_places(number)):
        said.append(t("export.splits_left_out"))
    return said


def _start(lesson: Lesson, place: Place) -> Step:
    t, trace = lesson.t, lesson.trace
    training = np.flatnonzero(~trace.held_out)
    groups = lesson.groups(training)
    start, first = lesson.figures.kept(trace.start[0]), lesson.prediction(trace.predictions(0)[0, 0])
    counts = [t("start.class_count", label=tag.text, count=len(rows)) for tag, rows in groups]
    how = "chosen" if lesson.settings.base_prediction is not None else "best"
    sentences = [
        t(
            f"start.goal.{lesson.task}",
            target=lesson.target,
            count=len(training),
            counts=counts,
            label=lesson.output_class(0),
        ),
        Result(
            t(
                f"start.{how}.{lesson.task}",
                score=start.about,
                probability=first.about,
                label=lesson.output_class(0),
            )
        ),
    ]
    worked: list[Block] = [Shares([(tag, len(rows)) for tag, rows in groups])] if lesson.classes else []
    worked += [arithmetic.start_formula(lesson, k) for k in range(len(trace.start))]
    if lesson.classes:
        tag, right = groups[trace.classify(trace.scores[0])[0]]
        sentences.append(
            Result(t("start.right", label=tag.text, right=len(right), wrong=len(training) - len(right)))
        )
        label = f"p({lesson.output_class(0)})" if lesson.task == "multiclass" else ""
        worked.append(arithmetic.probability_formula(lesson, trace.start, label=label))
    else:
        sentences.append(Result(t("start.error", loss=figure(trace.training_losses[0]).about)))
        worked.append(_rows_chart(lesson, Place("residuals"), with_gaps=False))
    if lesson.task == "binary" and start == first and lesson.settings.decimals is not None and how == "best":
        exact = trace.loss.best_constant(lesson.data.observed[training])
        score, probability = figure(exact[0]).about, figure(trace.loss.link(exact)[0]).about
        facts = {"score": score, "probability": probability, "share": f"{len(groups[1][1])}/{len(training)}"}
        worked.append(Text(Result(t("start.coincidence", shown=start, **facts)), "note"))
    table = grids.start_grid(lesson, place, lesson.rows_on_show(), grids.FEATURES_ON_SCREEN)
    return Step(t("stage.start"), t("start.title"), sentences, [Beside([table], worked, 0.57)])


def _rows_chart(lesson: Lesson, place: Place, with_gaps: bool = True) -> Chart:
    t, replay, rows = lesson.t, lesson.replay(place), lesson.rows_on_show(_ROWS_IN_CHART)
    observed, numbers = lesson.data.observed[:, place.output], lesson.data.row_numbers.astype(np.float64)
    is_flat = np.ptp(replay.predictions[rows]) == 0
    series = [
        Series(
            "dashes" if is_flat else "ticks",
            numbers[rows],
            replay.predictions[rows],
            "muted",
            t("word.predicted"),
        )
    ]
    if with_gaps:
        series.append(
            Series(
                "gaps", numbers[rows], observed[rows], "muted", t("word.residual"), replay.predictions[rows]
            )
        )
    series += [
        Series("dots", numbers[members], observed[members], tag.colour, tag.text)
        for tag, members in lesson.groups(rows)
    ]
    if lesson.followed is not None:
        series.append(Series("ring", [numbers[lesson.followed]], [observed[lesson.followed]], "followed"))
    x_title = (
        t("word.row")
        if len(rows) == lesson.row_count
        else t("chart.some_rows", shown=len(rows), count=lesson.row_count)
    )
    if not lesson.classes:
        return Chart(series, x_title, lesson.target, "whole", height=330 if with_gaps else 280)
    return Chart(series, x_title, f"p({lesson.output_class(place.output)})", "whole", (-0.08, 1.08))


def _residuals(lesson: Lesson, place: Place) -> Step:
    t, replay = lesson.t, lesson.replay(place)
    worst = int(np.argmax(np.where(replay.drawn, np.abs(replay.residuals), -1)))
    largest = lesson.residual(replay.residuals[worst])
    sentences = [
        t(f"residuals.meaning.{lesson.task}", label=lesson.output_class(place.output), target=lesson.target),
        Result(
            t("residuals.largest", row=lesson.row_name(worst), residual=largest.about)
            if largest.number
            else t("residuals.none")
        ),
    ]
    if len(skipped := np.flatnonzero(~replay.drawn & ~lesson.trace.held_out)):
        sentences.append(t("residuals.subsample", count=len(skipped), rows=lesson.row_list(skipped)))
    else:
        sentences.append(t("residuals.next"))
    chart: list[Block] = [
        _rows_chart(lesson, place),
        arithmetic.residual_formula(lesson, replay, lesson.example_row),
    ]
    table = grids.residual_grid(lesson, place, lesson.rows_on_show())
    return Step(lesson.kicker(place), t("residuals.title"), sentences, [Beside(chart, [table], 0.54)])


def _progress(lesson: Lesson, place: Place) -> list[str]:
    """What a whole round did to the loss and to the rows."""
    t = lesson.t
    before, after = (
        figure(loss).about for loss in lesson.trace.training_losses[place.round - 1 : place.round + 1]
    )
    worse = np.flatnonzero(grids.got_worse(lesson, place.round))
    return [
        Result(t("update.loss", loss=t(f"loss.{lesson.task}"), before=before, after=after)),
        Result(
            t("update.worse", count=len(worse), rows=lesson.row_list(worse, 5))
            if len(worse)
            else t("update.none_worse")
        ),
    ]


def _update(lesson: Lesson, place: Place) -> Step:
    t, replay, row = lesson.t, lesson.replay(place), lesson.example_row
    sentences = [t(f"update.rule.{lesson.task}", rate=lesson.rate, label=lesson.output_class(place.output))]
    sentences += (
        [t("update.softmax_waits", count=len(lesson.classes))]
        if lesson.task == "multiclass"
        else _progress(lesson, place)
    )
    worked: Block = arithmetic.row_update_formula(lesson, replay, row)
    if lesson.task == "binary":
        worked = Beside(
            [worked], [arithmetic.probability_formula(lesson, lesson.trace.scores[place.round][row])]
        )
    blocks: list[Block] = [
        grids.update_grid(lesson, place, lesson.rows_on_show()),
        worked,
        *map(lesson.note, notes_at(lesson, place)),
    ]
    return Step(lesson.kicker(place), t("update.title"), sentences, blocks)


def _softmax(lesson: Lesson, place: Place) -> Step:
    t, row = lesson.t, lesson.example_row
    own = int(lesson.class_of_row[row])
    label = f"{t('row_number', row=lesson.row_name(row))} · {lesson.output_class(own)}"
    blocks: list[Block] = [
        grids.softmax_grid(lesson, place, lesson.rows_on_show()),
        arithmetic.probability_formula(lesson, lesson.trace.scores[place.round][row], own, label),
        *map(lesson.note, notes_at(lesson, place)),
    ]
    sentences = [t("softmax.rule", count=len(lesson.classes)), *_progress(lesson, place)]
    return Step(lesson.kicker(place), t("softmax.title"), sentences, blocks)


def _model(lesson: Lesson, place: Place) -> Step:
    t, trace, settings, count = lesson.t, lesson.trace, lesson.settings, lesson.outline.round_count
    move = largest_move(
        trace.residuals(count - 1), trace.residuals(count), ~trace.held_out, settings.decimals
    )
    first, last = (figure(trace.training_losses[index]).about for index in (0, -1))
    sentences = [
        t(f"model.sum.{lesson.task}", count=count, rate=lesson.rate, label=lesson.output_class(place.output)),
        t(
            f"model.stopped.{trace.stopped_by}",
            count=count,
            move=figure(move).about,
            tolerance=given(settings.residual_tol or 0),
            patience=settings.n_iter_no_change,
            best=trace.best_round,
        ),
        t("model.loss", loss=t(f"loss.{lesson.task}"), before=first, after=last),
    ]
    row = lesson.example_row
    row_label = t("row_number", row=lesson.row_name(row))
    blocks: list[Block] = [
        model_diagram(lesson, sorted({1, count}), place.output, lesson.followed_values),
        _model_formula(lesson),
        *Prediction(lesson, lesson.data.values[:, [row]]).score_arithmetic(place.output, row_label),
    ]
    return Step(
        t("stage.model"), t("model.title"), sentences, [*blocks, *map(lesson.note, notes_at(lesson, place))]
    )


def _model_formula(lesson: Lesson) -> Formula:
    count = lesson.outline.round_count
    subscripts = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
    terms = [
        f"{lesson.rate} × γ{str(number).translate(subscripts)}"
        for number in sorted({1, min(2, count), count})
    ]
    if count > 3:
        terms.insert(2, "…")
    return Formula(lesson.t("word.score"), (" + ".join(["F = F₀", *terms]),))


_BUILDERS: dict[Stage, Callable[[Lesson, Place], Step]] = {
    "start": _start,
    "residuals": _residuals,
    "split": split_step,
    "prune": prune_step,
    "outputs": outputs_step,
    "update": _update,
    "softmax": _softmax,
    "model": _model,
}
