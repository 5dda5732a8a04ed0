"""Small tables full of ties, repeats and blanks, and settings to go with them."""

import math

import pandas as pd
from hypothesis import HealthCheck, settings
from hypothesis import strategies as st

from gbdt_engine._losses import LOSSES
from gbdt_engine._settings import REFUSED_ELSEWHERE

PLAIN_CELLS = [
    st.integers(0, 3),
    st.integers(-50, 50).map(lambda tenths: tenths / 10),
    st.sampled_from([math.nan, 1.0, 2.0, 3.5, 7.0]),
    st.sampled_from(["b", "a"]),
    st.sampled_from(["z", "m", "a", None]),
]
WILD_CELLS = [*PLAIN_CELLS, st.floats(allow_infinity=False)]

PLAIN_SETTINGS = {
    "n_estimators": st.integers(1, 3),
    "learning_rate": st.sampled_from([0.1, 0.5]),
    "max_leaf_nodes": st.sampled_from([8, 2, 3, 5]),
    "method": st.sampled_from(["classic", "classic", "xgboost"]),
    "max_depth": st.sampled_from([None, None, 2]),
    "min_samples_leaf": st.sampled_from([1, 1, 2, 3]),
    "subsample": st.sampled_from([1, 1, 0.7]),
    "validation_fraction": st.sampled_from([0, 0, 0.2]),
    "decimals": st.sampled_from([None, None, 1, 2]),
    "reg_lambda": st.sampled_from([0, 1]),
    "gamma": st.sampled_from([0, 0.3]),
    "min_child_weight": st.sampled_from([0, 0, 0.5]),
    "max_delta_step": st.sampled_from([None, 1]),
}
WILD_SETTINGS = PLAIN_SETTINGS | {
    "n_estimators": st.sampled_from([30, 2]),
    "learning_rate": st.sampled_from([10, 1, 1e-300]),
    "decimals": st.sampled_from([None, None, 0, 10]),
    "base_prediction": st.sampled_from([None, 0.5, 5e-324, 1e-149, 1 - 1e-16]),
    "reg_lambda": st.sampled_from([0, 0, 1e-150, 1.7e308]),
    "max_delta_step": st.sampled_from([None, None, 1e-300, 1e300]),
}


def seeded(examples):
    return settings(
        max_examples=examples,
        derandomize=True,
        deadline=None,
        database=None,
        suppress_health_check=[HealthCheck.too_slow, HealthCheck.function_scoped_fixture],
    )


@st.composite
def problems(draw, *, wild=False, methods=()):
    """A table whose last column is the target, and the settings to fit it with."""
    rows = draw(st.integers(4, 16))

    def column(cells, size=rows):
        return draw(st.lists(cells, min_size=size, max_size=size))

    kinds = draw(st.lists(st.sampled_from(WILD_CELLS if wild else PLAIN_CELLS), min_size=1, max_size=4))
    table = {f"x{place}": column(cells) for place, cells in enumerate(kinds)}
    task = draw(st.sampled_from(["binary", "multiclass", "regression"]))
    if task == "regression":
        table["y"] = column(st.floats(-1e100, 1e100) if wild else st.integers(-3, 3))
    else:
        classes = list("ab" if task == "binary" else "abc")
        table["y"] = classes + column(st.sampled_from(classes), rows - len(classes))
    chosen = draw(st.fixed_dictionaries(WILD_SETTINGS if wild else PLAIN_SETTINGS))
    if methods:
        chosen = {name: value for name, value in chosen.items() if name not in REFUSED_ELSEWHERE}
        chosen["method"] = draw(st.sampled_from(methods)) if task != "regression" else "forest"
        if chosen["method"] == "forest":
            chosen["max_features"] = draw(st.sampled_from([None, 1]))
        elif chosen["decimals"] == 0:
            chosen["decimals"] = 1
    return pd.DataFrame(table), chosen | {"task": task}


def any_loss(settings, pick):
    """One of the losses that suit these settings."""
    losses = list(LOSSES[settings["task"]]) if settings.get("method", "classic") == "classic" else [None]
    return losses[pick % len(losses)]
