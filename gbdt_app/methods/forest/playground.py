"""What the Playground draws for one tree of a forest."""

import numpy as np

from gbdt_app.lesson.playground.painter import Fitted, LeafLook, TreePainter
from gbdt_app.lesson.playground.shades import rounded
from gbdt_engine._inspect import TreeReplay


class ForestPainter(TreePainter):
    def fitted(self, number: int) -> Fitted:
        counts = TreeReplay(self._trace, number).counts
        return Fitted(np.where(counts > 0, counts / max(counts.max(), 8), np.nan))

    def leaf(self, number: int, node: int) -> LeafLook:
        scores = self.tree(number).outputs[node].reshape(1, -1)
        value = float(self._trace.probabilities(scores).max())
        label = f"{value:.0%}" if self._target.classes else rounded(value)
        return LeafLook(int(self._shades.of_scores(self._trace, scores)[0]), label, value)

    def title(self, number: int) -> str:
        return self._t("playground.predicts", round=number)

    def caption(self, has_heights: bool) -> str:
        leaves = self._t(f"playground.opinion.{self._target.kind}")
        return self._t.sentences([self._t("playground.draw"), leaves])
