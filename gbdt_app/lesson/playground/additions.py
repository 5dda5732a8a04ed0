"""What one round's tree was fitted to, and what it adds: a class for each way of combining trees."""

from abc import ABC, abstractmethod
from typing import NamedTuple, cast

import numpy as np

from gbdt_app.lesson.numbers import short
from gbdt_app.lesson.playground.shades import Key, Shades, rounded, shade
from gbdt_app.lesson.target import Target
from gbdt_app.locales import Translator
from gbdt_engine._inspect import Floats, Indices, MethodName, Trace, Tree, TreeReplay, VotingTree


class Fitted(NamedTuple):
    """By row."""

    sizes: Floats  # from 0 to 1, or NaN for a row that the tree did not see
    shades: Indices | None = None  # if not the rows' own
    heights: Floats | None = None  # if not the target's


class Leaf(NamedTuple):
    shade: int
    label: str
    value: float  # what it adds, or predicts


class Addition(ABC):
    def __init__(self, trace: Trace, target: Target, shades: Shades, output: int, t: Translator) -> None:
        self._trace, self._target, self._shades, self._output, self._t = trace, target, shades, output, t

    def tree(self, number: int) -> Tree:
        return self._trace.rounds[number - 1][self._trace.tree_of(self._output)]

    @abstractmethod
    def fitted(self, number: int) -> Fitted: ...

    @abstractmethod
    def leaf(self, number: int, node: int) -> Leaf: ...

    @abstractmethod
    def title(self, number: int) -> str: ...

    @abstractmethod
    def caption(self, has_heights: bool) -> str: ...

    def keys(self) -> list[Key]:
        return []

    def heights_title(self) -> str:
        return self._target.name


class Step(Addition):
    """Gradient boosting. All rounds share the first one's scales, so that residuals are seen to shrink."""

    def _signed(self, values: Floats, strength: Floats | float = 1.0) -> Indices:
        down, up = (self._shades.muted, self._output) if self._target.owners else (0, 1)
        return shade(np.where(values > 0, up, np.where(values < 0, down, self._shades.muted)), strength)

    def fitted(self, number: int) -> Fitted:
        replay = TreeReplay(self._trace, number, self._output)
        reach = np.abs(self._trace.residuals(0)[:, self._output]).max()
        reach = max(reach, np.abs(replay.residuals[replay.drawn]).max(), bool(self._target.classes)) or 1
        sizes = np.where(replay.drawn, np.abs(replay.residuals) / reach, np.nan)
        return Fitted(sizes, self._signed(replay.residuals), replay.residuals)

    def leaf(self, number: int, node: int) -> Leaf:
        output, reach = self.tree(number).outputs[node], np.abs(self.tree(1).outputs).max() or 1
        added = self._trace.settings.learning_rate * float(output) if abs(output) > 1e-12 * reach else 0.0
        strength = np.sqrt(min(abs(output), reach) / reach)
        return Leaf(int(self._signed(output, strength)), "+" * (added > 0) + rounded(added, 2), added)

    def title(self, number: int) -> str:
        key = "playground.adds_for" if self._target.owners else "playground.adds"
        return self._t(key, round=number, label=self._target.label(self._output))

    def _fits(self) -> str:
        return "residuals" if self._trace.loss.gradient_is_gap else "gradients"

    def caption(self, has_heights: bool) -> str:
        fits = self._t(f"playground.{self._fits()}")
        return self._t("playground.step_line" if has_heights else "playground.step_map", fits=fits)

    def keys(self) -> list[Key]:
        signs = {-1.0: "playground.negative", 1.0: "playground.positive"}
        return [Key(int(self._signed(np.array(sign))), self._t(key)) for sign, key in signs.items()]

    def heights_title(self) -> str:
        return self._t(f"playground.{self._fits()}_axis")


class Vote(Addition):
    """AdaBoost."""

    def _voter(self, number: int) -> VotingTree:
        return cast(VotingTree, self.tree(number))

    def fitted(self, number: int) -> Fitted:
        weights, training = cast(Floats, self._trace.weights[number - 1]), ~self._trace.held_out
        reach = max(weights.max(), 8 / training.sum())  # equal weights leave room to grow
        return Fitted(np.where(training, weights / reach, np.nan))

    def leaf(self, number: int, node: int) -> Leaf:
        tree, reach = self._voter(number), self._voter(1).say or 1
        vote = int(tree.votes[node])
        return Leaf(int(shade(vote, np.sqrt(tree.say / reach))), self._target.classes[vote].text, tree.say)

    def title(self, number: int) -> str:
        return self._t("playground.votes", round=number, say=short(self._voter(number).say).about)

    def caption(self, has_heights: bool) -> str:
        return self._t("playground.vote")


class Opinion(Addition):
    """A forest."""

    def fitted(self, number: int) -> Fitted:
        counts = TreeReplay(self._trace, number).counts
        return Fitted(np.where(counts > 0, counts / max(counts.max(), 8), np.nan))

    def leaf(self, number: int, node: int) -> Leaf:
        scores = self.tree(number).outputs[node].reshape(1, -1)
        value = float(self._trace.probabilities(scores).max())
        label = f"{value:.0%}" if self._target.classes else rounded(value)
        return Leaf(int(self._shades.of_scores(self._trace, scores)[0]), label, value)

    def title(self, number: int) -> str:
        return self._t("playground.predicts", round=number)

    def caption(self, has_heights: bool) -> str:
        leaves = self._t(f"playground.opinion.{self._target.kind}")
        return self._t.sentences([self._t("playground.draw"), leaves])


ADDITIONS: dict[MethodName, type[Addition]] = {
    "classic": Step,
    "xgboost": Step,
    "adaboost": Vote,
    "forest": Opinion,
}
