"""What the Playground draws for one tree of AdaBoost."""

from typing import cast

import numpy as np

from gbdt_app.lesson.maths.numbers import short
from gbdt_app.lesson.playground.painter import Fitted, LeafLook, TreePainter
from gbdt_app.lesson.playground.shades import shade
from gbdt_engine._inspect import Floats, VotingTree


class AdaBoostPainter(TreePainter):
    def _voter(self, number: int) -> VotingTree:
        return cast(VotingTree, self.tree(number))

    def fitted(self, number: int) -> Fitted:
        weights, training = cast(Floats, self._trace.weights[number - 1]), ~self._trace.held_out
        reach = max(weights.max(), 8 / training.sum())  # equal weights leave room to grow
        return Fitted(np.where(training, weights / reach, np.nan))

    def leaf(self, number: int, node: int) -> LeafLook:
        tree, reach = self._voter(number), self._voter(1).say or 1
        vote = int(tree.votes[node])
        strength = np.sqrt(tree.say / reach)
        return LeafLook(int(shade(vote, strength)), self._target.classes[vote].text, tree.say)

    def title(self, number: int) -> str:
        return self._t("playground.votes", round=number, say=short(self._voter(number).say).about)

    def caption(self, has_heights: bool) -> str:
        return self._t("playground.vote")
