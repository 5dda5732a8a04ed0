"""The tree pane. A small tree is sent in two forms, and the player takes the one that fits the screen."""

from collections.abc import Mapping
from typing import Any

from gbdt_app.lesson.lesson import Lesson
from gbdt_app.lesson.outline import Place
from gbdt_app.lesson.panes.tree import TreeNode, tree_nodes
from gbdt_app.render.scenes.boxes import as_boxes
from gbdt_app.render.scenes.layout import Graphviz
from gbdt_app.render.scenes.lines import as_lines

Json = dict[str, Any]
_MOST_BOXED_NODES = 13  # seven leaves


def tree_part(
    lesson: Lesson, place: Place, graphviz: Graphviz, is_brief: bool, was: Mapping[str, str]
) -> Json:
    """A brief tree has outputs but no rows, and nothing that was pruned. `was` marks the changed nodes."""
    every = tree_nodes(lesson, place)
    tree = every[0].figures.tree
    unpruned = {node for leaf in tree.leaves() for node in tree.lineage(leaf)}
    nodes = {
        node.figures.path: node for number, node in enumerate(every) if number in unpruned or not is_brief
    }

    def shared(path: str, node: TreeNode) -> Json:
        figures, question = node.figures, None
        if f"{path}y" in nodes:
            order, split = tree.nodes[figures.node].split_number, figures.split
            question = {"column": split.question.column, "order": order, "isPruned": split.pruned}
        first_row = None if is_brief or not len(figures.rows) else int(figures.rows[0])
        gist = lesson.chapter.leaf_word(lesson, figures) if node.letter and place.round == 1 else ""
        own = {"number": figures.node, "firstRow": first_row, "letter": node.letter, "gist": gist}
        return own | {"question": question, "was": briefly(was.get(path), question)}

    def briefly(text: str | None, question: Json | None) -> str | None:
        """A line has little room, so a column that has not changed is not named a second time."""
        if not (text and question):
            return text
        named = lesson.t("change.was", question=lesson.rules.column_name(question["column"]))
        is_same_column = text.startswith((f"{named} = ", f"{named} ≤ "))
        return lesson.t("change.was", question=text[len(named) + 1 :]) if is_same_column else text

    return {
        "nodes": {path: shared(path, node) for path, node in nodes.items()},
        "boxes": as_boxes(nodes, graphviz, is_brief, was) if len(nodes) <= _MOST_BOXED_NODES else None,
        "lines": as_lines(nodes, graphviz, is_brief),
    }
