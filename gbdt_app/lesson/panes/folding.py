"""Which of a large tree's questions are drawn. The branches below the others are folded into one box each."""

from dataclasses import dataclass, replace

from gbdt_engine._inspect import Tree


@dataclass(frozen=True)
class Window:
    """Holds the questions on show, which form a connected subtree from the `top` node down."""

    tree: Tree
    questions: tuple[int, ...]  # their nodes, in the order in which they were asked
    focus: int | None  # the way to this node stays open for as long as it can
    top: int = 0

    @classmethod
    def around(
        cls, tree: Tree, grown: int | None, focus: int | None, most_across: int | None, most_above: int
    ) -> "Window":
        """Returns a window with room for the questions above the focus, and then for the earliest ones."""
        questions = tuple(split.node for split in tree.splits if tree.children(split.node, grown))
        window = cls(tree, questions, focus)
        if most_across is None or len(window.questions) < most_across:
            return window
        while len(window._way) > most_above:
            window = window._without_top()
        while len(window.questions) >= most_across and window._aside:
            window = window._without(window._aside[-1])
        return window

    def narrower(self) -> "Window | None":
        """Folds one more question: the deepest that is off the way to the focus, or else the top one."""
        if len(self.questions) < 2:
            return None
        if not self._aside:
            return self._without_top()
        paths = {node: self.tree.nodes[node].path for node in self._aside}
        return self._without(max(paths, key=lambda node: (len(paths[node]), paths[node])))

    @property
    def _way(self) -> list[int]:
        lineage = self.tree.lineage(self.top if self.focus is None else self.focus)
        return [node for node in lineage if node in self.questions]

    @property
    def _aside(self) -> list[int]:
        way = {self.top, *self._way}
        return [node for node in self.questions if node not in way]

    def _without(self, question: int) -> "Window":
        return replace(self, questions=tuple(node for node in self.questions if node != question))

    def _without_top(self) -> "Window":
        top = self._way[1]
        below = tuple(node for node in self.questions if top in self.tree.lineage(node))
        return replace(self, questions=below, top=top)
