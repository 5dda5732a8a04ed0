"""Following every figure of a lesson back to its sources."""

import numpy as np
import pytest

from gbdt_app.lesson.maths.arithmetic import core
from gbdt_app.lesson.maths.expressions import evaluate, inputs


def results(lesson):
    """The figures that no other is made from."""
    figures, count = lesson.figures, lesson.outline.round_count
    new_row = figures.new_row(
        np.array([[cells[-k % len(cells)]] for k, cells in enumerate(lesson.data.values)])
    )
    for number, trees in enumerate(lesson.trace.rounds, 1):
        yield figures.mean_loss(number)
        for k, tree in enumerate(trees):
            yield from (figures.node(number, k, split.node).gain(split.question) for split in tree.splits)
            leaves = [figures.node(number, k, leaf) for leaf in tree.leaves()]
            yield from (each for leaf in leaves for each in lesson.chapter.summary_facts(leaf).values())
        if "oob" in lesson.step_kinds and len(figures.out_of_bag(number).rows):
            yield figures.oob_error(number)
    for k in range(len(lesson.trace.start)):
        last = (
            "residual"
            if "residuals" in lesson.step_kinds
            else "weight"
            if "say" in lesson.step_kinds
            else "score"
        )
        yield from (getattr(figures.row(row), last)(count, k) for row in range(lesson.rows.count))
        yield from filter(None, [new_row.prediction(count, k), new_row.score_as_one_sum(count, k)])


def traced(waiting):
    """Those figures and all that they come from, by id."""
    found, waiting = {}, list(waiting)
    while waiting:
        figure = waiting.pop()
        assert found.setdefault(figure.id, figure).value == figure.value, "two figures share an id"
        if found[figure.id] is figure and figure.derive:
            waiting += (each for each in inputs(figure.expression) if found.get(each.id) is not each)
    return found


def assert_expressions_give_the_engines_values(lesson):
    found = traced(results(lesson))
    for figure in found.values():
        # A difference inherits the float error of what it is made from.
        size = max((abs(each.value) for each in inputs(core(figure))), default=0)
        noise = 1e-12 * (size if figure.id.kind != "loss" else max(size, 1e-3))
        assert float(evaluate(figure.expression)) == pytest.approx(figure.value, rel=1e-12, abs=noise), (
            figure.id
        )
    given = {"classic": {"observed", "setting"}, "adaboost": {"setting"}, "forest": {"observed", "weight"}}
    expected = given.get(lesson.settings.method, given["classic"])
    assert {each.id.kind for each in found.values() if not each.derive} == expected
    return {id.kind for id in found}
