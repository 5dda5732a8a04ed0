"""Finished trees as thumbnails in the sum F₀ + rate × tree + …, or in their mean, or as a running total."""

from collections.abc import Sequence
from typing import Any

from gbdt_app.lesson.lesson import Lesson
from gbdt_app.lesson.outline import Place
from gbdt_app.render.markup import parts_html
from gbdt_app.render.scenes.chart import new_row_scores
from gbdt_engine._inspect import Tree

_IN_STRIP = 3
_MOST_THUMBNAILS = 6  # at the ending. A model with more trees gets a running total
_WIDTH, _HEIGHT = 100, 60


def strip(lesson: Lesson, here: Place, with_new_row: bool = False) -> dict[str, Any]:
    """Returns the sum with only the last few trees, ending at this one."""
    return _sum(lesson, range(1, here.round + 1)[-_IN_STRIP:], here.output, with_new_row)


def whole(lesson: Lesson, k: int) -> dict[str, Any]:
    count = lesson.outline.round_count
    if count <= _MOST_THUMBNAILS:
        return _sum(lesson, range(1, count + 1), k, True)
    scores = [lesson.new_row.score(done, k).shown for done in range(count + 1)]
    title = lesson.t(
        "totals.title_of" if lesson.target.owners else "totals.title",
        label=lesson.target.label(k),
        symbol=lesson.formulas.score_symbol,
    )
    totals = {"title": title, "heights": new_row_scores(lesson, k), "names": [each.about for each in scores]}
    totals["ends"] = [parts_html(each.marked) for each in (scores[0], scores[-1])]
    return _sum(lesson, [], k, True) | {"totals": totals}


def _sum(lesson: Lesson, rounds: Sequence[int], k: int, with_new_row: bool) -> dict[str, Any]:
    trees = []
    for number in rounds:
        tree = lesson.trace.rounds[number - 1][lesson.trace.tree_of(k)]
        points = _positions(tree)
        thumbnail = {"round": number, "shape": _lines(tree, points, [node for node in points if node])}
        if with_new_row:
            leaf = lesson.new_row.leaf(number, k)
            way = _lines(tree, points, tree.lineage(leaf.node)[1:])
            thumbnail |= {
                "way": way,
                "end": points[leaf.node],
                "output": parts_html(leaf.output.shown.marked),
            }
        elif label := lesson.chapter.tree_label(lesson, number):
            thumbnail["output"] = parts_html(["(", *label, ")"])
        trees.append(thumbnail)
    symbol = lesson.formulas.score_symbol
    if with_new_row:  # or it could be taken for the row that the reader follows
        symbol = f"{lesson.t('player.new_row')} · {symbol}"
    if lesson.chapter.adds_trees:
        start = parts_html([f"{symbol} = ", lesson.figures.start(k).shown])
        joint = parts_html(["+ ", lesson.figures.rate.shown, " ×"])
    else:
        start, joint = parts_html([f"{symbol} = ", lesson.t("forest.mean_of")]), ""
    return {"start": start, "joint": joint, "trees": trees}


def _positions(tree: Tree) -> dict[int, tuple[int, int]]:
    leaves = tree.leaves()
    depth, points = max(1, *(len(tree.nodes[leaf].path) for leaf in leaves)), {}

    def place(node: int) -> float:
        below = [place(child) for child in tree.children(node)]
        across = sum(below) / 2 if below else (leaves.index(node) + 0.5) / len(leaves)
        down = len(tree.nodes[node].path) / depth if below else 1
        points[node] = round(_WIDTH * across), round(_HEIGHT * down)
        return across

    place(0)
    return points


def _lines(tree: Tree, points: dict[int, tuple[int, int]], children: Sequence[int]) -> str:
    """Returns the edges above some nodes as an SVG path. A tree of one leaf is drawn as a single line."""
    ends = [(points[tree.nodes[child].parent or 0], points[child]) for child in children]
    return "".join(f"M{a} {b}L{c} {d}" for (a, b), (c, d) in ends or [((_WIDTH // 2, 0), points[0])])
