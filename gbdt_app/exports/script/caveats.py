"""Why a library's predictions may differ from ours, for this project."""

from collections.abc import Iterator

import numpy as np

from gbdt_app.exports.script.models import needs_histograms
from gbdt_app.locales import Translator
from gbdt_engine._inspect import Feature, Floats, Trace

FLOAT32_SAFE = 1e18  # its square still fits in 32 bits

_DAY_SECONDS = 24 * 60 * 60
_SMALLEST_GAP = 1e-6  # the libraries put no threshold between closer values
_SMALLEST_XGBOOST_GAIN = 1e-5
_SMALLEST_SCIKIT_LEARN_GAIN = 1e-15  # for each row


def caveats(trace: Trace, values: Floats, t: Translator) -> list[str]:
    """`values` includes the new row."""
    columns = zip(trace.data.features, values, strict=True)
    blurred = [feature.name for feature, cells in columns if _blurs_in_float32(feature, cells)]
    told = [t(f"script.caveat.{name}") for name in _causes(trace, values)]
    return told + ([t("script.caveat.float32_columns", columns=blurred)] if blurred else [])


def _causes(trace: Trace, values: Floats) -> Iterator[str]:
    settings, is_xgboost = trace.settings, trace.settings.method == "xgboost"
    splits = [split for trees in trace.rounds for tree in trees for split in tree.splits]
    has_histograms = is_xgboost and needs_histograms(trace)
    least_gain = _SMALLEST_XGBOOST_GAIN if is_xgboost else _SMALLEST_SCIKIT_LEARN_GAIN * values.shape[1]
    has_least_cover = settings.min_child_weight > 0 or settings.min_samples_leaf > 1
    has_lone_leaf = any(not tree.splits for trees in trace.rounds for tree in trees)
    applies = {
        "by_hand": settings.decimals is not None,
        "forced": any(split.forced for split in splits),
        "subsample": settings.subsample < 1,
        "ties": any(split.tie for split in splits),
        "cap": settings.max_delta_step is not None and not is_xgboost,
        "xgboost_cap": settings.max_delta_step is not None and is_xgboost,
        "xgboost_leaf_rows": is_xgboost
        and settings.min_samples_leaf > 1
        and trace.data.task.name != "regression",
        "xgboost_lone_leaf": is_xgboost and has_least_cover and has_lone_leaf,
        "xgboost_histograms": has_histograms,
        "xgboost_pruning": has_histograms and settings.gamma > 0,
        "tiny_gains": any(split.gain < least_gain for split in splits),
        "blanks": bool(np.isnan(values).any()),
        "held_out": bool(trace.held_out.any()),
        "stopped_early": len(trace.rounds) < settings.n_estimators,
        "unseen_rows": True,
        "xgboost_float32": is_xgboost,
    }
    return (name for name, is_so in applies.items() if is_so)


def _blurs_in_float32(feature: Feature, cells: Floats) -> bool:
    numbers = np.unique(cells[~np.isnan(cells)]) / (_DAY_SECONDS if feature.kind == "date" else 1)
    shortened = numbers.clip(-FLOAT32_SAFE, FLOAT32_SAFE).astype(np.float32)
    return bool((np.diff(shortened) < _SMALLEST_GAP).any())
