"""Gradient boosting's story, and the steps of its start and its rounds."""

from dataclasses import replace
from functools import partial

import numpy as np

from gbdt_app.lesson.advice import notes_at
from gbdt_app.lesson.blocks import Block
from gbdt_app.lesson.lesson import Lesson
from gbdt_app.lesson.maths.figures import NodeFigures
from gbdt_app.lesson.maths.printing import Parts
from gbdt_app.lesson.outline import Place
from gbdt_app.lesson.panes.grids import predicted_columns
from gbdt_app.lesson.step import MOST_CLASS_COLUMNS, FigureColumn, Pane, Picture, Step, StoryFrame
from gbdt_app.lesson.steps.moves import moves
from gbdt_app.methods.boosting import paper
from gbdt_app.methods.boosting.workings import row_working
from gbdt_app.methods.shared_steps import outputs_step
from gbdt_engine._inspect import TreeReplay, leaf_letters

_MOST_NAMED = 4


def error_columns(lesson: Lesson, done: int, k: int) -> list[FigureColumn]:
    """Returns the column of y − p, followed by that of the negative gradient if the two differ."""
    gradient = FigureColumn("residual", done, k)
    return [gradient] if lesson.trace.loss.gradient_is_gap else [FigureColumn("gap", done, k), gradient]


def columns_at(lesson: Lesson, done: int, k: int) -> list[FigureColumn]:
    """Returns the score, the prediction and y − p. The negative gradient is shown only in its own round."""
    return [*predicted_columns(lesson, done, k), error_columns(lesson, done, k)[0]]


def picture_before_tree(lesson: Lesson, place: Place) -> Picture:
    """Returns the panes as a round finds them. The table leaves out the score until the update needs it."""
    done, k = place.round - 1, place.output
    prediction = predicted_columns(lesson, done, k)[-1]
    return Picture([prediction, *error_columns(lesson, done, k)], charted=k, done=done)


def opening(lesson: Lesson) -> Step:
    t, guess = lesson.t, Picture(charted=None, has_gaps=False)
    misses = replace(guess, has_gaps=True)
    fitted = replace(misses, tree="outputs")
    added = replace(fitted, done=1, is_added=True)
    story = [
        StoryFrame(t("story.guess"), "chart", guess),
        StoryFrame(t("story.measure"), "chart", misses),
        StoryFrame(t("story.fit"), "tree", fitted),
        StoryFrame(t("story.add"), "chart", added),
        StoryFrame(t("story.repeat"), "chart", replace(added, done=lesson.outline.round_count)),
    ]
    title = t("story.title", target=lesson.target.name)
    return Step(title, [(t("story.idea"),)], "working", guess, story=story)


def start(lesson: Lesson, place: Place) -> Step:
    figures, target = lesson.figures, lesson.target
    facts = {"label": target.label(0), "target": target.name, "count": figures.training_count()}
    if target.classes:
        facts["own"] = figures.training_count(lesson.data.task.output_classes[0])
    how = "best" if lesson.settings.base_prediction is None else "chosen"
    guess = figures.row(lesson.rows.example).prediction(0, 0)
    return Step(
        lesson.t("start.title"),
        [lesson.say_of_loss(f"stage.{how}", guess=guess, **facts)],
        "chart",
        Picture(predicted_columns(lesson, 0, 0)[-1:], has_gaps=False),
        row_working(lesson, place, lesson.rows.example),
        lesson.say("ask.start"),
        Picture(done=None, has_gaps=False),
        appendix=partial(paper.start_appendix, lesson),
    )


def residuals(lesson: Lesson, place: Place) -> Step:
    row, key = _widest_gap(lesson.replay(place))
    widest, now = lesson.node(place, 0).residual(row), picture_before_tree(lesson, place)
    facts = {"label": lesson.target.label(place.output), "target": lesson.target.name}
    gap = lesson.node(place, 0).gap(row)
    key = key if gap.shown.number else f"{key}_zero"
    about_row = lesson.say(key, row=lesson.rows.id(row), residual=widest, gap=gap)
    sentences = [lesson.say_of_loss("stage.residuals", **facts), about_row]
    return Step(
        lesson.t("residuals.title"),
        sentences,
        "table",
        replace(now, tree="growing", row=row),
        row_working(lesson, place, row),
        lesson.say("ask.residuals"),
        replace(now, columns=now.columns[:1], has_gaps=False),
        paper_table=partial(paper.residuals_table, lesson, place),
        appendix=partial(paper.residuals_appendix, lesson, place, row),
    )


def outputs(lesson: Lesson, place: Place) -> Step:
    leaf, about_leaf = _strongest_leaf(lesson, place)
    sentences = [lesson.say_of_loss("stage.outputs"), about_leaf]
    step = outputs_step(lesson, place, leaf, lesson.t("outputs.title"), sentences, lesson.say("ask.outputs"))
    return replace(step, appendix=partial(paper.outputs_appendix, lesson, place, leaf.node))


def update(lesson: Lesson, place: Place) -> Step:
    k, done = place.output, place.round
    old = columns_at(lesson, done - 1, k)
    before = replace(picture_before_tree(lesson, place), columns=old, tree="outputs")
    sentences = [lesson.say_of_loss("stage.update", rate=lesson.figures.rate, label=lesson.target.label(k))]
    if not lesson.outline.ends_round(place):
        sentences.append(lesson.say("update.softmax_waits", count=len(lesson.trace.start)))
        after = replace(before, columns=[FigureColumn("score", done - 1, k), FigureColumn("score", done, k)])
        row = lesson.rows.example
        working = row_working(lesson, place, row)
    else:
        after = replace(before, columns=columns_at(lesson, done, k), done=done, shows_change=True)
        moved, row, working = _round_end(lesson, place)
        sentences.append(moved)
    emphasis: Pane = "chart" if after.shows_change else "table"
    after = replace(after, is_added=True, row=row)
    question = lesson.say("ask.update", rate=lesson.figures.rate)
    return Step(
        lesson.t("update.title"),
        sentences,
        emphasis,
        after,
        working,
        question,
        replace(before, row=row),
        paper_table=partial(paper.update_table, lesson, place),
        appendix=partial(paper.row_appendix, lesson, place, row),
    )


def softmax(lesson: Lesson, place: Place) -> Step:
    count, done = len(lesson.trace.start), place.round
    shown = range(count)[-MOST_CLASS_COLUMNS:]
    scores = [FigureColumn("score", done, k) for k in shown]
    before = Picture(scores, tree="outputs", is_added=True, charted=None, done=done - 1)
    predictions = [FigureColumn("prediction", done, k) for k in shown]
    moved, row, working = _round_end(lesson, place)
    return Step(
        lesson.t("softmax.title"),
        [lesson.say("moment.softmax", count=count), moved],
        "chart",
        replace(before, columns=predictions, done=done, shows_change=True, row=row),
        working,
        lesson.say("ask.softmax"),
        before,
        paper_table=partial(paper.softmax_table, lesson, place),
        appendix=partial(paper.row_appendix, lesson, place, row),
    )


def _round_end(lesson: Lesson, place: Place) -> tuple[Parts, int, list[Block]]:
    moved, row = moves(lesson, place.round)
    return moved, row, [*map(lesson.note, notes_at(lesson, place)), *row_working(lesson, place, row)]


def _widest_gap(replay: TreeReplay) -> tuple[int, str]:
    """Returns the drawn row with the largest |y − p|, and the key of the message that introduces it."""
    row = int(np.argmax(np.where(replay.drawn, np.abs(replay.before.gaps[:, replay.output]), -1)))
    return row, "residuals.largest" if replay.drawn.all() else "residuals.largest_used"


def _strongest_leaf(lesson: Lesson, place: Place) -> tuple[NodeFigures, Parts]:
    """Returns the leaf with the largest |output|, and a sentence that names all that print as large."""
    t, letters = lesson.t, leaf_letters(lesson.replay(place).tree)
    leaves = [lesson.node(place, leaf) for leaf in letters]
    shown = max((leaf.output for leaf in leaves), key=lambda output: abs(output.value)).shown
    tied = [leaf for leaf in leaves if leaf.output.shown == shown]
    opposed = [leaf for leaf in leaves if leaf.output.shown == shown.negated != shown]

    def named(group: list[NodeFigures]) -> str:
        listed = [letters[leaf.node] for leaf in group]
        if len(listed) > _MOST_NAMED:
            listed[_MOST_NAMED:] = ["…"]
        return t("outputs.leaves" if len(group) > 1 else "outputs.leaf", letters=listed)

    facts = {"leaves": named(tied), "output": tied[0].output}
    if opposed:
        facts |= {"others": named(opposed), "other": opposed[0].output}
    return tied[0], lesson.say("outputs.largest_both" if opposed else "outputs.largest", **facts)
