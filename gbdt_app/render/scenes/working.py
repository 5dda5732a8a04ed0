"""What the working pane shows for a click, as HTML."""

from gbdt_app.lesson.lesson import Lesson
from gbdt_app.lesson.maths.missing import NotInModel, require
from gbdt_app.lesson.outline import Place
from gbdt_app.lesson.views import whys
from gbdt_app.lesson.workings import nodes
from gbdt_app.lesson.workings.figures import working_for
from gbdt_app.lesson.workings.finding import leaf_at, node_at, split_node_at
from gbdt_app.render.markup import blocks_html


def _place(lesson: Lesson, code: str) -> Place:
    if (place := Place.from_code(code)) is None or lesson.outline.nearest(place) != place:
        raise NotInModel
    return place


def _figure(lesson: Lesson, id: str) -> str:
    return blocks_html(working_for(lesson, id))


def _question(lesson: Lesson, number: str, output: str, path: str) -> str:
    return blocks_html(nodes.question_working(lesson, split_node_at(lesson, int(number), int(output), path)))


def _leaf(lesson: Lesson, number: str, output: str, path: str) -> str:
    return blocks_html(nodes.picked_leaf_working(lesson, leaf_at(lesson, int(number), int(output), path)))


def _group(lesson: Lesson, number: str, output: str, path: str) -> str:
    return blocks_html(nodes.group_working(lesson, node_at(lesson, int(number), int(output), path)))


def _row(lesson: Lesson, code: str, row: str) -> str:
    return blocks_html(lesson.chapter.row_working(lesson, _place(lesson, code), int(row)))


def _why(lesson: Lesson, code: str, name: str, picked: str) -> str:
    place = _place(lesson, code)
    require(name in whys.offered(lesson, place))
    view, subject = lesson.chapter.whys[name], int(picked) if picked else None
    if subject is not None and view.about == "node":
        require(subject in lesson.replay(place).tree.leaves())
    elif subject is not None:
        require(subject < (lesson.rows.count if view.about == "row" else len(lesson.data.features)))
    if subject is None and view.about != "column":  # nothing is picked, so take the step's own node or row
        picture = lesson.step(place).picture
        if view.about == "node" and picture.focus is not None:
            subject = node_at(lesson, place.round, place.output, picture.focus).node
        else:
            subject = picture.row
    return blocks_html(view.build(lesson, place, subject))


MAKERS = {"figure": _figure, "question": _question, "leaf": _leaf, "group": _group, "row": _row, "why": _why}
