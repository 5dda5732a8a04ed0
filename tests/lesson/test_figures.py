"""Each figure's expression gives the engine's value, all the way down to cells and settings."""

import pytest
from hypothesis import given

from gbdt_app.lesson.maths.expressions import inputs
from gbdt_app.lesson.outline import Place
from gbdt_app.lesson.steps.paper import section_of
from gbdt_app.project import Project
from gbdt_app.render.drawing import document_html
from gbdt_app.tables import Table
from gbdt_engine import Settings
from tests.engine.strategies import seeded
from tests.frames import frame_of
from tests.lesson.tracing import assert_expressions_give_the_engines_values, results, traced
from tests.samples import ARTICLE, lesson_of, projects, samples


@seeded(120)
@given(projects())
def test_every_expression_of_a_random_project_gives_the_engines_value(project):
    kinds = assert_expressions_give_the_engines_values(lesson_of(project))
    assert kinds >= {"start", "score", "residual", "residual_sum", "output", "loss", "mean_loss"}


@seeded(60)
@given(projects(methods=["adaboost", "forest"]))
def test_so_does_every_one_of_adaboost_and_of_a_forest(project):
    assert assert_expressions_give_the_engines_values(lesson_of(project)) >= {"score", "output", "mean_loss"}


@pytest.mark.parametrize("name", samples(but=["overshoot"]))  # whose p underflows to 0
def test_every_expression_of_a_sample_gives_the_engines_value(name):
    assert "output" in assert_expressions_give_the_engines_values(lesson_of(name))


@seeded(40)
@given(projects())
def test_the_values_are_those_of_the_fit(project):
    lesson = lesson_of(project)
    trace, numbers = lesson.trace, lesson.data.row_numbers.tolist()
    arrays = {"score": trace.scores.__getitem__, "prediction": trace.predictions, "residual": trace.residuals}
    for (kind, number, k, subject), figure in traced(results(lesson)).items():
        if kind in arrays and subject != "new":
            assert figure.value == arrays[kind](number)[numbers.index(int(subject)), k]
        if kind == "output":
            tree = trace.rounds[number - 1][k]
            assert figure.value == tree.outputs[[node.path for node in tree.nodes].index(subject)]
    for number, trees in enumerate(trace.rounds, 1):
        for k, split in ((k, split) for k, tree in enumerate(trees) for split in tree.splits):
            gain = lesson.figures.node(number, k, split.node).gain(split.question)
            assert gain.value == pytest.approx(
                split.gain, abs=lesson.figures.replay(number, k).criterion.tolerance
            )


def test_a_leafs_output_leads_back_to_the_cells_of_its_rows():
    output = lesson_of("article").node(Place("outputs"), 4).output
    assert [(str(each.id), each.shown) for each in (output, *inputs(output.expression))] == [
        ("output:1:0:nn", "−1.0"),
        ("residual_sum:1:0:nn", "−0.4"),
        ("hessian_sum:1:0:nn", "0.42"),
    ]
    assert {id.subject for id in traced([output]) if id.kind == "observed"} == {"2", "3"}


def test_a_rows_id_is_its_number_in_the_table_though_an_earlier_row_has_no_target():
    frame = frame_of(ARTICLE.table).copy()
    frame.loc[0, ARTICLE.target] = None
    lesson = lesson_of(Project(Table.of(frame), ARTICLE.target, ARTICLE.settings))
    assert str(lesson.figures.row(2).residual(1, 0).id) == "residual:1:0:4"


def test_a_nodes_id_does_not_depend_on_the_order_of_growth():
    def leaf(y):
        table = Table.of({"x": range(4), "y": y})
        return lesson_of(Project(table, "y", Settings(n_estimators=1))).figures.row(0).leaf(1, 0)

    first, second = leaf([0, 9, 50, 51]), leaf([0, 1, 50, 59])
    assert first.node != second.node
    assert str(first.output.id) == str(second.output.id) == "output:1:0:yy"


def test_the_page_names_its_rows_and_figures():
    lesson = lesson_of("article")
    outputs, update = (
        document_html(section_of(lesson, Place(stage)).blocks) for stage in ("outputs", "update")
    )
    assert '<span data-figure="output:1:0:y">−3.3</span>' in outputs
    assert 'data-row="4"' in update and '<span data-figure="score:1:0:4">−1.9</span>' in update
