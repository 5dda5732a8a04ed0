"""The stage's opening."""

from dataclasses import replace

from gbdt_app.lesson.lesson import Lesson
from gbdt_app.lesson.moment import Beat, Moment, Picture


def opening(lesson: Lesson) -> Moment:
    t, guess = lesson.t, Picture(charted=None, has_gaps=False)
    misses = replace(guess, has_gaps=True)
    fitted = replace(misses, tree="outputs")
    added = replace(fitted, done=1, is_added=True)
    beats = [
        Beat(t("story.guess"), "chart", guess),
        Beat(t("story.measure"), "chart", misses),
        Beat(t("story.fit"), "tree", fitted),
        Beat(t("story.add"), "chart", added),
        Beat(t("story.repeat"), "chart", replace(added, done=lesson.outline.round_count)),
    ]
    title = t("story.title", target=lesson.target.name)
    return Moment(title, [(t("story.idea"),)], "working", guess, beats=beats)
