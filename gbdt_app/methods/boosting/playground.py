"""What the Playground draws for one tree of gradient boosting."""

import numpy as np

from gbdt_app.lesson.playground.painter import Fitted, LeafLook, TreePainter
from gbdt_app.lesson.playground.shades import Key, rounded, shade
from gbdt_engine._inspect import Floats, Indices, TreeReplay


class BoostingPainter(TreePainter):
    """All rounds share the first one's scales, so that residuals are seen to shrink."""

    def _signed(self, values: Floats, strength: Floats | float = 1.0) -> Indices:
        down, up = (self._shades.muted, self._output) if self._target.owners else (0, 1)
        return shade(np.where(values > 0, up, np.where(values < 0, down, self._shades.muted)), strength)

    def fitted(self, number: int) -> Fitted:
        replay = TreeReplay(self._trace, number, self._output)
        reach = np.abs(self._trace.residuals(0)[:, self._output]).max()
        reach = max(reach, np.abs(replay.residuals[replay.drawn]).max(), bool(self._target.classes)) or 1
        sizes = np.where(replay.drawn, np.abs(replay.residuals) / reach, np.nan)
        return Fitted(sizes, self._signed(replay.residuals), replay.residuals)

    def leaf(self, number: int, node: int) -> LeafLook:
        output, reach = self.tree(number).outputs[node], np.abs(self.tree(1).outputs).max() or 1
        added = self._trace.settings.learning_rate * float(output) if abs(output) > 1e-12 * reach else 0.0
        strength = np.sqrt(min(abs(output), reach) / reach)
        sign = "+" if added > 0 else ""
        return LeafLook(int(self._signed(output, strength)), sign + rounded(added, 2), added)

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
