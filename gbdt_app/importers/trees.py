"""Converts a library's tree to the engine's numbering of nodes and its kinds of question."""

import heapq

import numpy as np

from gbdt_app.importers.dump import Categories, Cut, Fork, Leaf, Nodes
from gbdt_app.importers.rows import Places
from gbdt_engine._inspect import Among, Dataset, LibraryTree, Question, Split, children_of

_BEYOND_ALL = 1e300  # a threshold from here on parts only the blanks from the rest


def library_tree(
    nodes: Nodes, data: Dataset, places: Places, rate: float | None, start: float
) -> LibraryTree:
    """`rate` and `start` are taken out of the stored leaf values. They are None and 0 if not in them."""
    splits, leaves, waiting = list[Split](), dict[int, Leaf](), [(0, 0, 0)]  # its order, our number, its own
    while waiting:
        _, ours, own = heapq.heappop(waiting)
        if isinstance(node := nodes[own], Leaf):
            leaves[ours] = node
            continue
        question, yes_is_left = _question(node, data, places)
        children = (node.left, node.right) if yes_is_left else (node.right, node.left)
        for number, child in zip(children_of(len(splits)), children, strict=True):
            below = nodes[child]
            heapq.heappush(waiting, (below.order if isinstance(below, Fork) else 0, number, child))
        splits.append(Split(ours, question, 0.0))
    stored, counts = np.zeros((2, 2 * len(splits) + 1))
    outputs = stored.copy()
    for number, leaf in leaves.items():
        stored[number], counts[number] = leaf.value, leaf.rows or 0
        outputs[number] = (leaf.value - start) / (rate or 1)
    return LibraryTree(
        tuple(splits), outputs, stored, rate is not None, start != 0, counts if counts.any() else None
    )


def _question(fork: Fork, data: Dataset, places: Places) -> tuple[Question, bool]:
    """Returns the split as a `Question`, and whether yes leads to the library's left child."""
    column, rule = fork.column, fork.rule
    if isinstance(rule, Cut) and column not in places:
        if rule.threshold >= _BEYOND_ALL and not rule.blank_goes_left:
            return Question(column, "is_blank"), False
        return rule.kind(column, "at_most", rule.threshold, rule.blank_goes_left), True
    if isinstance(rule, Cut):  # LightGBM cuts ordered categories by their codes
        codes = frozenset(code for code in places[column] if (code <= rule.threshold) != rule.blank_goes_left)
        rule = Categories(codes, not rule.blank_goes_left, rule.blank_goes_left)
    members = {places[column][code] for code in rule.listed if code in places[column]}
    if rule.blank_goes_left == rule.listed_go_left:
        members.add(data.features[column].categories.index(None))
    return Among.of(column, members), rule.listed_go_left
