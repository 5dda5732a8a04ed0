"""The formulas of `gbdt_engine._losses` in a spreadsheet's words. Arguments are cell references."""

import math

import numpy as np

from gbdt_engine._inspect import SMALLEST_DENOMINATOR, Trace


class Formulas:
    """Settings appear under their own names, which the start sheet defines."""

    def __init__(self, trace: Trace) -> None:
        self.settings = trace.settings
        self.task = trace.data.task.name
        self.class_count = len(trace.data.classes)
        self.is_xgboost = trace.settings.method == "xgboost"
        self._clean_digits = _clean_digits(trace)

    def chosen_start(self) -> str:
        if self.task == "binary":
            return self.rounded("LN(base_prediction/(1-base_prediction))")
        return self.rounded_sum("base_prediction") if self.task == "regression" else "0"

    def probability(self, score: str, all_scores: str) -> str:
        """MIN and MAX change nothing, except that EXP cannot overflow."""
        if self.task == "binary":
            return self.rounded(f"1/(1+EXP(MIN(-{score},709)))")
        largest = f"MAX({all_scores})"
        return self.rounded(f"EXP({score}-{largest})/SUMPRODUCT(EXP({all_scores}-{largest}))")

    def residual(self, observed: str, prediction: str) -> str:
        difference = f"{observed}-{prediction}"
        return self.rounded_sum(difference) if self.task == "regression" else self.rounded(difference)

    def curvature(self, probability: str) -> str:
        factor = "2*" if self.task == "multiclass" and self.is_xgboost else ""
        return f"{factor}{probability}*(1-{probability})"

    def leaf_output(self, residual_sum: str, curvature_sum: str) -> str:
        denominator = f"({curvature_sum}+reg_lambda)" if self.is_xgboost else curvature_sum
        step = f"{residual_sum}/{denominator}"
        if self.task == "multiclass" and not self.is_xgboost:
            step = f"({self.class_count - 1}/{self.class_count})*{step}"
        if self.settings.max_delta_step is not None:
            step = f"MAX(-max_delta_step,MIN(max_delta_step,{step}))"
        step = self.rounded_sum(step)
        return step if self.task == "regression" else f"IF({denominator}<{SMALLEST_DENOMINATOR:G},0,{step})"

    def updated_score(self, score: str, output: str) -> str:
        return self.rounded_sum(f"{score}+learning_rate*{output}")

    def rounded(self, formula: str) -> str:
        return formula if self.settings.decimals is None else f"ROUND({formula},{self.settings.decimals})"

    def rounded_sum(self, formula: str) -> str:
        """73 − 71.15 comes out as 1.8499999999999943, so float noise is cleared before rounding."""
        if self._clean_digits is None:
            return formula
        return self.rounded(f"ROUND({formula},{self._clean_digits})")


def _clean_digits(trace: Trace) -> int | None:
    """The decimals above the float noise, by the same allowance as `round_by_hand`."""
    if (decimals := trace.settings.decimals) is None:
        return None
    largest = max(1.0, *(float(np.abs(figures).max()) for figures in (trace.data.observed, *trace.scores)))
    return min(max(math.floor(15 - math.log10(largest)), decimals + 2), decimals + 9)
