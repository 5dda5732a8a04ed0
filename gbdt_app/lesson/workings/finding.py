"""Finds a figure from its id."""

from collections.abc import Callable, Iterable
from typing import cast

from gbdt_app.lesson.lesson import Lesson
from gbdt_app.lesson.maths.expressions import Figure, FigureId, inputs
from gbdt_app.lesson.maths.figures import FigureKind, NodeFigures, RowFigures
from gbdt_app.lesson.maths.missing import require
from gbdt_engine._inspect import Question, Test

_TERMS_OF_AN_OUTPUT = ("quantile", "clipped_sum")


def find_figure(lesson: Lesson, id: FigureId) -> Figure:
    """Raises NotInModel if this model has no such figure."""
    figures, (name, done, k, subject) = lesson.figures, id
    require(name in figures.kinds and done <= lesson.outline.round_count)
    kind = figures.kinds[name]
    require(k < len(lesson.data.classes if kind.is_of_class else lesson.trace.start))
    if kind.about == "row":
        return _of_row(lesson, id)
    if kind.about != "fit":
        return _of_node(lesson, id, kind)
    if name == "setting":
        require(getattr(lesson.settings, subject) is not None)
    finders: dict[str, Callable[[], Figure]] = {
        "setting": lambda: figures.setting(subject),
        "start": lambda: figures.start(k),
        "start_quantile": lambda: _input_of(figures.start(k), id),
        "delta": lambda: _input_of(figures.row(0).residual(done, k), id),
        "training_count": figures.training_count,
        "class_count": lambda: figures.training_count(k),
        "observed_sum": lambda: figures.observed_sum(k),
    }
    return finders[name]() if name in finders else cast(Figure, getattr(figures, name)(done))


def _of_node(lesson: Lesson, id: FigureId, kind: FigureKind) -> Figure:
    node = node_of(lesson, id)
    if kind.about == "question":
        require(all(len(side.rows) for side in node.sides(_asked(lesson, id))))
        return cast(Figure, getattr(node, id.kind)(question_of(id)))
    if kind.is_of_class:
        return cast(Figure, getattr(node, id.kind)(id.output))
    if id.kind in ("output", *_TERMS_OF_AN_OUTPUT):
        require(node.node in node.tree.leaves())
    if id.kind in _TERMS_OF_AN_OUTPUT:
        return _input_of(node.worked_output, id)
    return cast(Figure, getattr(node, id.kind))


def _input_of(figure: Figure, id: FigureId) -> Figure:
    return _among(inputs(figure.expression) if figure.derive else (), id)


def _among(figures: Iterable[Figure], id: FigureId) -> Figure:
    by_id = {each.id: each for each in figures}
    require(id in by_id)
    return by_id[id]


def row_of(lesson: Lesson, id: FigureId) -> RowFigures:
    return lesson.new_row if id.subject == "new" else lesson.figures.row(lesson.rows.find(id.subject))


def node_at(lesson: Lesson, number: int, k: int, path: str) -> NodeFigures:
    require(1 <= number <= lesson.outline.round_count and k < len(lesson.trace.start))
    paths = [node.path for node in lesson.trace.rounds[number - 1][lesson.trace.tree_of(k)].nodes]
    require(path in paths)
    return lesson.figures.node(number, k, paths.index(path))


def split_node_at(lesson: Lesson, number: int, k: int, path: str) -> NodeFigures:
    node = node_at(lesson, number, k, path)
    require(node.tree.nodes[node.node].split_number is not None)
    return node


def leaf_at(lesson: Lesson, number: int, k: int, path: str) -> NodeFigures:
    node = node_at(lesson, number, k, path)
    require(node.node in node.tree.leaves())
    return node


def node_of(lesson: Lesson, id: FigureId) -> NodeFigures:
    path, *asked = id.subject.split("~")
    node = node_at(lesson, id.round, 0 if lesson.figures.kinds[id.kind].is_of_class else id.output, path)
    if len(asked) != len(Question._fields) + 1:
        return node
    question, number = question_of(id), node.tree.nodes[node.node].split_number
    if number is not None and question == node.tree.splits[number].question:
        question = node.tree.splits[number].question  # a library's may compare in its own way
    else:
        question = _asked(lesson, id)
    side = node.sides(question)[asked[-1] != "True"]
    require(len(side.rows) or not lesson.chapter.grows_trees)
    return side


def _asked(lesson: Lesson, id: FigureId) -> Question:
    """Returns a figure's question. Raises NotInModel if no column of this table could be asked it."""
    question, features = question_of(id), lesson.data.features
    require(question.column < len(features))
    feature = features[question.column]
    if question.test != "is_blank":
        require((question.test == "at_most") != (feature.kind == "category"))
        require(question.test == "at_most" or max(question.codes) < len(feature.categories))
    return question


def question_of(id: FigureId) -> Question:
    _, column, test, value, blank_is_yes, *_ = id.subject.split("~")
    number = int(value) if value.isdecimal() else float(value)
    return Question(int(column), cast(Test, test), number, blank_is_yes == "True")


def _of_row(lesson: Lesson, id: FigureId) -> Figure:
    row, (kind, done, k, _) = row_of(lesson, id), id
    if kind == "observed":
        return row.observed(k)
    if kind == "loss":
        return row.loss(done)
    if kind == "own_probability":
        return _among(lesson.formulas.loss_columns(row, done).values(), id)
    if kind == "whole_score":
        return row.score_as_one_sum(done, k) or row.score(done, k)
    return cast(Figure, getattr(row, kind)(done, k))
