"""Says how well a model does. Held-out rows come first, since it may have memorised its training rows."""

import math

import numpy as np

from gbdt_app.lesson.lesson import Lesson
from gbdt_app.lesson.maths.printing import Parts
from gbdt_engine._inspect import Mask, Trace

_LEAST_HELD_OUT = 5  # fewer rows say nothing about memorising
_CLEAR_FALL = 0.8  # of the training loss, as a share of its first value


def are_right(trace: Trace, done: int) -> Mask:
    return np.asarray(trace.classify(trace.scores[done]) == trace.data.class_of_row)


def right_counts(trace: Trace, rows: Mask) -> tuple[int, int]:
    """Returns how many of these rows the first guess gets right, and how many the whole model does."""
    return int(are_right(trace, 0)[rows].sum()), int(are_right(trace, -1)[rows].sum())


def memorised(trace: Trace) -> bool:
    """Returns whether the training loss fell clearly while the held-out rows gained nothing."""
    held_out, training = trace.held_out_losses, trace.training_losses
    if held_out is None or trace.held_out.sum() < _LEAST_HELD_OUT:
        return False
    if held_out[-1] < held_out[0] or training[-1] > _CLEAR_FALL * training[0]:
        return False
    if not trace.data.classes:
        return True
    # Too much confidence raises the loss of a model that did learn. McNemar's test tells its gain from luck.
    first, last = (are_right(trace, done)[trace.held_out] for done in (0, -1))
    return bool(last.sum() - first.sum() <= 2 * math.sqrt((first != last).sum()))


def loss_result(lesson: Lesson) -> list[Parts]:
    figures, count, name = lesson.figures, lesson.outline.round_count, lesson.of_loss("name")
    before, after = map(figures.mean_loss, (0, count))
    if not len(figures.held_out):
        fit = lesson.say("moment.gained.regression", loss=name, before=before, after=after, rounds=count)
        return [fit, *_untested(lesson)]
    first, last = map(figures.held_out_loss, (0, count))
    row_count = figures.held_out_count()
    return [
        lesson.say("result.held_out_loss", loss=name, before=first, after=last, count=row_count),
        lesson.say("result.training_loss", before=before, after=after),
    ]


def result(lesson: Lesson) -> list[Parts]:
    """Returns sentences that count the rows classified right, or give the loss of a numeric target."""
    if not lesson.target.classes:
        return loss_result(lesson)
    trace, figures = lesson.trace, lesson.figures
    before, after = right_counts(trace, ~trace.held_out)
    facts = {"before": before, "after": after, "count": len(figures.training)}
    if not len(figures.held_out):
        return [lesson.say("moment.gained.classes", rounds=len(trace.rounds), **facts), *_untested(lesson)]
    first, last = right_counts(trace, trace.held_out)
    return [
        lesson.say("moment.gained.held_out", before=first, after=last, count=len(figures.held_out)),
        lesson.say("result.training_rows", **facts),
    ]


def _untested(lesson: Lesson) -> list[Parts]:
    """Warns that nothing was held out, unless the model is imported: its training rows are unknown."""
    return [lesson.say("result.untested")] if lesson.chapter.grows_trees else []
