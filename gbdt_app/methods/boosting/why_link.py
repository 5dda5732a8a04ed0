"""Log-odds or probability? The rows' moves along the curve from score to prediction."""

import numpy as np

from gbdt_app.lesson.blocks import Block, Chart, Series, Text
from gbdt_app.lesson.lesson import Lesson
from gbdt_app.lesson.outline import Place


def why_log_odds(lesson: Lesson, place: Place, followed: int | None) -> list[Block]:
    if lesson.target.owners:
        row = lesson.rows.example if followed is None else followed
        place = place._replace(output=int(lesson.data.class_of_row[row]))
    rows, link = lesson.rows.on_show(120), lesson.formulas.link_height
    label = lesson.target.label(place.output)
    before, landmarks = lesson.formulas.link_curve(lesson.trace.scores[place.round - 1], place.output)
    after, _ = lesson.formulas.link_curve(lesson.trace.scores[place.round], place.output)
    ends = np.concatenate([before[rows], after[rows], landmarks])
    margin = 0.1 * np.ptp(ends) or 1.0
    curve = np.linspace(ends.min() - margin, ends.max() + margin, 161)
    series = [Series("line", curve, link(curve), "muted", faint=True)]
    for tag, members in lesson.target.groups(rows):
        moved, start, labels = after[members], before[members], lesson.rows.listed(members, len(members))
        series.append(Series("moves", moved, link(moved), tag.colour, tag.text, link(start), start, labels))
    if followed is not None:
        own = after[[followed]]
        series.append(Series("ring", own, link(own), "followed"))
    x_title = lesson.of_loss("why_log_odds.axis", label=label)
    chart = Chart(series, x_title, lesson.target.predicted(place.output), height=340)
    return [Text(lesson.of_loss("why_log_odds.idea", label=label)), chart]
