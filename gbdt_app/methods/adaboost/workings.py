"""The arithmetic of a row and of a leaf under AdaBoost."""

from gbdt_app.lesson.blocks import Block, Sentence, Text
from gbdt_app.lesson.lesson import Lesson
from gbdt_app.lesson.maths.figures import NodeFigures
from gbdt_app.lesson.outline import Place
from gbdt_app.lesson.workings.nodes import row_in_leaf
from gbdt_app.methods.adaboost.figures import VotingNode, adaboost_figures


def leaf_working(lesson: Lesson, leaf: NodeFigures) -> list[Block]:
    assert isinstance(leaf, VotingNode)
    weights = sorted(leaf.class_weights, key=lambda each: -each.value)
    is_tied = len(weights) > 1 and weights[0].shown == weights[1].shown
    key = "adaboost.tied_vote" if is_tied else "adaboost.votes_for"
    told = lesson.say(key, label=lesson.target.classes[leaf.vote].text)
    return [
        *(lesson.arithmetic.total("", weight) for weight in leaf.class_weights),
        Sentence(told, "caption"),
    ]


def row_working(lesson: Lesson, place: Place, row: int) -> list[Block]:
    figures, line, done = adaboost_figures(lesson), lesson.arithmetic.line, place.round
    own, name = figures.row(row), lesson.row_name(row)
    if place.kind == "update":
        k = own.leaf(done, 0).vote if lesson.target.owners else 0
        label = lesson.target.owner_or(k, "")
        lines = [line(label, own.score(done, k)), line(label, own.prediction(done, k))]
        return [*row_in_leaf(lesson, place, row), *lines]
    if lesson.trace.held_out[row]:
        return [Text(name, "heading"), Sentence(lesson.say("working.held_out"), "caption")]
    if place.kind != "reweigh":  # the other steps show the weight that the previous round left
        done -= 1
    if done == 0 or figures.ending(done):
        return [Text(name, "heading"), line("", own.weight(done), with_letters=not done)]
    verdict = "adaboost.was_wrong" if figures.wrong_rows(done)[row] else "adaboost.was_right"
    return [
        Text(lesson.t(verdict, row=own.id, round=done), "heading"),
        line("", own.weight(done)),
        *([line("", figures.normaliser(done))] if place.kind == "reweigh" else []),
    ]
