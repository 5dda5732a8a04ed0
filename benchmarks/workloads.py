"""The seeded tables that the benchmarks fit."""

from typing import Any

import numpy as np
import pandas as pd

from gbdt_engine import Settings
from gbdt_engine._growth.search.group import halfway
from gbdt_engine._inspect import train
from gbdt_engine._inspect_pandas import prepare_frame

TARGET = "Survived"
LEAVES = 8
LEARNING_RATE = 0.1


def number_table(rows: int, columns: int) -> pd.DataFrame:
    """Returns normally distributed columns, and a noisy class that depends on the first five."""
    random = np.random.RandomState(0)
    x = random.normal(size=(rows, columns))
    signal = x[:, 0] + x[:, 1] * x[:, 2] + np.sin(2 * x[:, 3]) - 0.5 * x[:, 4]
    frame = pd.DataFrame(x, columns=[f"x{column}" for column in range(columns)])
    return frame.assign(**{TARGET: (signal + random.logistic(scale=0.5, size=rows) > 0).astype(int)})


def titanic_like_table() -> pd.DataFrame:
    """Returns 891 rows with two category columns, five number columns full of repeats, and blanks in both."""
    random, rows = np.random.RandomState(0), 891
    ticket_class = random.choice([1, 2, 3], rows, p=[0.24, 0.21, 0.55])
    sex = random.choice(["male", "female"], rows, p=[0.65, 0.35])
    age = random.normal(30, 14, rows).clip(1, 80).round()
    log_odds = 1.5 + 2.5 * (sex == "female") - ticket_class - 0.03 * age
    frame = pd.DataFrame(
        {
            "Pclass": ticket_class,
            "Sex": sex,
            "Age": age,
            "SibSp": random.poisson(0.5, rows),
            "Parch": random.poisson(0.4, rows),
            "Fare": (random.lognormal(4, 0.7, rows) / ticket_class**1.5 * 4).round() / 4,
            "Embarked": random.choice(["S", "C", "Q"], rows, p=[0.72, 0.19, 0.09]),
            TARGET: (log_odds + random.logistic(size=rows) > 0).astype(int),
        }
    )
    frame.loc[random.choice(rows, 177, replace=False), "Age"] = np.nan
    frame.loc[random.choice(rows, 2, replace=False), "Embarked"] = None
    return frame


def with_number_target(frame: pd.DataFrame) -> pd.DataFrame:
    noise = np.random.RandomState(1).standard_t(3, len(frame))
    return frame.assign(**{TARGET: frame["x0"] + frame["x1"] * frame["x2"] + noise})


def fit_with_losses(frame: pd.DataFrame, trees: int, **others: Any) -> float:
    """Returns the final training loss. Every round's loss is computed, as in scikit-learn's `fit`."""
    halfway.cache_clear()  # a repeat must not profit from the thresholds of the last one
    settings = Settings(learning_rate=LEARNING_RATE, max_leaf_nodes=LEAVES, n_estimators=trees, **others)
    return float(train(prepare_frame(frame, TARGET, settings), settings).training_losses[-1])
