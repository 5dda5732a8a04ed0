"""AdaBoost's story, and the steps of its rounds."""

from dataclasses import replace

import numpy as np

from gbdt_app.lesson.advice import notes_at
from gbdt_app.lesson.blocks import Block, Sentence
from gbdt_app.lesson.lesson import Lesson
from gbdt_app.lesson.outline import Place
from gbdt_app.lesson.results import are_right
from gbdt_app.lesson.step import FigureColumn, Picture, Step, StoryFrame
from gbdt_app.lesson.steps.splits import split_step
from gbdt_app.methods.adaboost.figures import adaboost_figures
from gbdt_app.methods.adaboost.least_error import less_wrong
from gbdt_app.methods.adaboost.workings import row_working
from gbdt_app.methods.shared_steps import outputs_step
from gbdt_app.methods.weighted.chapter import score_columns
from gbdt_engine._inspect import leaf_letters


def opening(lesson: Lesson) -> Step:
    t, even = lesson.t, Picture(tree="growing", charted=None, has_gaps=False)
    voted = replace(even, tree="outputs")
    marked = replace(voted, marks_wrong=True)
    reweighted = replace(marked, shows_new_weights=True)
    counted = replace(reweighted, is_added=True, done=lesson.outline.round_count, has_gaps=True)
    story = [
        StoryFrame(t("adaboost.story.even"), "tree", even),
        StoryFrame(t("adaboost.story.grow"), "tree", voted),
        StoryFrame(t("adaboost.story.find"), "tree", marked),
        StoryFrame(t("adaboost.story.swell"), "tree", reweighted),
        StoryFrame(t("adaboost.story.repeat"), "chart", counted),
    ]
    title = t("story.title", target=lesson.target.name)
    return Step(title, [(t("adaboost.story.idea"),)], "working", even, story=story)


def start(lesson: Lesson, place: Place) -> Step:
    row = adaboost_figures(lesson).row(lesson.rows.example)
    chance = row.prediction(0, 0)
    about_votes = Sentence(lesson.say_of_loss("stage.votes", label=lesson.target.label(0)))
    return Step(
        lesson.t("adaboost.start.title"),
        [lesson.say("adaboost.start.told", count=len(lesson.target.classes), chance=chance)],
        "chart",
        Picture(score_columns(lesson, 0), charted=None, has_gaps=False),
        [about_votes, lesson.arithmetic.line("", chance)],
        lesson.say("adaboost.start.ask"),
        Picture(charted=None, done=None, has_gaps=False),
    )


def weights(lesson: Lesson, place: Place) -> Step:
    figures, done = adaboost_figures(lesson), place.round - 1
    own = figures.weights(done)[figures.training]
    heavy, light = (figures.row(int(figures.training[at])) for at in (own.argmax(), own.argmin()))
    facts = {"heavy": heavy.weight(done), "light": light.weight(done), "row": heavy.id, "count": len(own)}
    is_even = heavy.weight(done).shown == light.weight(done).shown
    now = replace(lesson.chapter.picture_before_tree(lesson, place), tree="growing", row=heavy.row)
    return Step(
        lesson.t("adaboost.weights.title"),
        [lesson.say("adaboost.weights.even" if is_even else "adaboost.weights.uneven", **facts)],
        "tree",
        now,
        row_working(lesson, place, heavy.row or 0),
    )


def split(lesson: Lesson, place: Place) -> Step:
    """Adds a remark if least weighted error, the textbooks' rule, would choose another question."""
    shown = split_step(lesson, place)
    splits = lesson.replay(place).tree.splits
    if not splits or not lesson.rows.are_tokens:  # only a small table is checked against a book
        return shown
    if other := less_wrong(lesson, place, splits[place.split].question):
        remark = lesson.say("adaboost.least_error", question=lesson.rules.question_text(other))
        return replace(shown, sentences=[shown.sentences[0], remark])
    return shown


def votes(lesson: Lesson, place: Place) -> Step:
    figures, replay = adaboost_figures(lesson), lesson.replay(place)
    wrong = replay.leaves.sums(figures.weights(place.round - 1) * figures.wrong_rows(place.round))
    letters = leaf_letters(replay.tree)
    leaf = figures.node(place.round, 0, max(letters, key=lambda node: wrong[node]))
    facts = {"label": lesson.target.classes[leaf.vote].text, "own": leaf.class_weight(leaf.vote)}
    told = lesson.say("adaboost.votes.told", letter=letters[leaf.node], total=leaf.weight_sum, **facts)
    title, question = lesson.t("adaboost.votes.title"), lesson.say("adaboost.votes.ask")
    return outputs_step(lesson, place, leaf, title, [told], question)


def say(lesson: Lesson, place: Place) -> Step:
    figures, number = adaboost_figures(lesson), place.round
    error, own, wrong = figures.error(number), figures.say(number), np.flatnonzero(figures.wrong_rows(number))
    facts = {"count": len(wrong), "rows": lesson.rows.listed(wrong, 3), "classes": len(lesson.target.classes)}
    ending = figures.ending(number)
    before = replace(lesson.chapter.picture_before_tree(lesson, place), tree="outputs", marks_wrong=True)
    return Step(
        lesson.t("adaboost.say.title"),
        [lesson.say(f"adaboost.say.{ending or 'told'}", error=error, say=own, **facts)],
        "working",
        replace(before, row=int(wrong[0]) if len(wrong) else None),
        [lesson.arithmetic.total("", error), lesson.arithmetic.line("", own, with_letters=not ending)],
        lesson.say("adaboost.say.ask"),
        replace(before, marks_wrong=False),
    )


def update(lesson: Lesson, place: Place) -> Step:
    figures, done, row = adaboost_figures(lesson), place.round, lesson.rows.example
    facts = {"rate": figures.rate, "say": figures.say(done), "label": lesson.target.label(0)}
    right = int(are_right(lesson.trace, done)[figures.training].sum())
    before = Picture(score_columns(lesson, done - 1), row=row, tree="outputs", charted=None, done=done - 1)
    working: list[Block] = [*map(lesson.note, notes_at(lesson, place)), *row_working(lesson, place, row)]
    return Step(
        lesson.t("adaboost.update.title"),
        [
            lesson.say_of_loss("stage.count", **facts),
            lesson.say("adaboost.update.right", right=right, count=len(figures.training)),
        ],
        "chart",
        replace(before, columns=score_columns(lesson, done), is_added=True, done=done, shows_change=True),
        working,
        lesson.say("ask.update", rate=figures.rate),
        before,
    )


def reweight(lesson: Lesson, place: Place) -> Step:
    figures, done = adaboost_figures(lesson), place.round
    row = int(np.argmax((figures.weights(done - 1) + 1) * figures.wrong_rows(done) + ~lesson.trace.held_out))
    own = figures.row(row)
    facts = {"row": own.id, "before": own.weight(done - 1), "after": own.weight(done)}
    picture = lesson.chapter.picture_before_tree(lesson, place)
    before = replace(picture, tree="outputs", marks_wrong=True, row=row, is_added=True, done=done)
    told = "adaboost.reweigh.told"
    if figures.ending(done):
        told = "adaboost.reweigh.ended"
    elif own.weight(done - 1).shown == own.weight(done).shown:
        is_rounded = lesson.settings.decimals is not None
        told = "adaboost.reweigh.rounded_away" if is_rounded else "adaboost.reweigh.too_small"
    return Step(
        lesson.t("adaboost.reweigh.title"),
        [lesson.say(told, **facts)],
        "tree",
        replace(before, columns=[*before.columns, FigureColumn("weight", done, 0)], shows_new_weights=True),
        row_working(lesson, place, row),
        lesson.say("adaboost.reweigh.ask"),
        before,
    )
