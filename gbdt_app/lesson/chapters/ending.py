"""The ending of every method: a new row goes down the trees, and what was gained."""

from dataclasses import replace

from gbdt_app.lesson.advice import notes_at
from gbdt_app.lesson.blocks import Block, Sentence, Text
from gbdt_app.lesson.lesson import Lesson
from gbdt_app.lesson.moment import Moment, Picture, predicted_columns
from gbdt_app.lesson.numbers import given, short
from gbdt_app.lesson.outline import Place
from gbdt_app.lesson.prediction import Prediction
from gbdt_app.lesson.printing import Parts
from gbdt_engine._inspect import Mask, largest_move, leaf_letters


def journey(lesson: Lesson, place: Place) -> Moment:
    """The new row goes down one tree."""
    t, new, done, k = lesson.t, lesson.new_row, place.round, place.output
    leaf, score = new.leaf(done, k), new.score(done, k)
    facts = {"letter": leaf_letters(leaf.tree)[leaf.node], "output": leaf.output, "after": score}
    facts["gist"] = lesson.chapter.leaf_gist(lesson, leaf)
    working: list[Block] = [lesson.arithmetic.line(lesson.of_loss("score"), score)]
    if lesson.formulas.has_link:
        working.append(lesson.arithmetic.line(lesson.target.axis(k), new.prediction(done, k)))
    shown = Picture(predicted_columns(lesson, done, k), tree="outputs", is_added=True, charted=k, done=done)
    shown = replace(shown, has_gaps=False, travels=True)
    return Moment(
        t("moment.new.title", round=done, count=lesson.outline.round_count),
        [
            lesson.say_of_loss(
                "stage.new", label=lesson.target.label(k), before=new.score(done - 1, k), **facts
            )
        ],
        "tree",
        replace(shown, focus=leaf.path),
        [*Prediction(lesson, new).remarks(), *working],
        lesson.say("ask.new"),
        replace(shown, columns=predicted_columns(lesson, done - 1, k), done=done - 1, is_added=False),
    )


def ending(lesson: Lesson, place: Place) -> Moment:
    t, trace, k, count = lesson.t, lesson.trace, place.output, lesson.outline.round_count
    new, target = Prediction(lesson, lesson.new_row), lesson.target
    facts = {"label": target.label(k), "target": target.name, "prediction": new.row.prediction(count, k)}
    if target.classes:
        facts["verdict"] = target.classes[trace.classify(new.row.scores(count)[None])[0]].text
    working: list[Block] = [*new.arithmetic(k)]
    if target.classes and trace.held_out.any():
        working.append(Sentence(_gained(lesson, "moment.gained.held_out", trace.held_out)))
    working += [Text(why_stopped(lesson), "caption"), *map(lesson.note, notes_at(lesson, place))]
    return Moment(
        t("model.title"),
        [
            _gained(lesson, f"moment.gained.{target.kind}", ~trace.held_out),
            lesson.say(f"moment.verdict.{target.kind}", **facts),
        ],
        "tree",
        Picture(predicted_columns(lesson, count, k), tree="all", charted=k, done=count, travels=True),
        working,
    )


def _gained(lesson: Lesson, key: str, rows: Mask) -> Parts:
    count = lesson.outline.round_count
    if not lesson.target.classes:
        before, after = map(lesson.figures.mean_loss, (0, count))
        return lesson.say(key, loss=lesson.of_loss("name"), before=before, after=after, rounds=count)
    first, last = (rows_right(lesson, done, rows) for done in (0, count))
    return lesson.say(key, before=first, after=last, count=int(rows.sum()), rounds=count)


def rows_right(lesson: Lesson, done: int, rows: Mask) -> int:
    return int((lesson.trace.classify(lesson.trace.scores[done]) == lesson.data.class_of_row)[rows].sum())


def why_stopped(lesson: Lesson) -> str:
    t, trace, settings, count = lesson.t, lesson.trace, lesson.settings, lesson.outline.round_count
    move = largest_move(trace.gaps(count - 1), trace.gaps(count), ~trace.held_out, settings.decimals)
    return t(
        f"model.stopped.{trace.stopped_by}",
        count=count,
        move=short(move).about,
        tolerance=given(settings.residual_tol or 0),
        patience=settings.n_iter_no_change,
        best=trace.best_round,
    )
