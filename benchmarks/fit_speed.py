"""Time `fit` beside scikit-learn, LightGBM and xgboost; then measure its scaling and memory.

python -m benchmarks.fit_speed [--repeats N]

Prints Markdown tables, and exits with 1 if a target is missed.
"""

import argparse
import gc
import statistics
import sys
import time
import tracemalloc
from collections.abc import Callable, Iterator, Mapping
from functools import partial

import lightgbm
import pandas as pd
import xgboost
from sklearn.ensemble import (
    AdaBoostClassifier,
    GradientBoostingClassifier,
    GradientBoostingRegressor,
    RandomForestClassifier,
    RandomForestRegressor,
)
from sklearn.tree import DecisionTreeClassifier
from threadpoolctl import threadpool_limits

from benchmarks.workloads import (
    LEARNING_RATE,
    LEAVES,
    TARGET,
    fit_with_losses,
    number_table,
    titanic_like_table,
    with_number_target,
)
from gbdt_engine._inspect import LOSSES

LARGEST_SHARE_OF_SCIKIT_LEARN = 1 / 3
LARGEST_SHARE_FOR_A_VARIANT = 1 / 2
LARGEST_COST_OF_TEN_TIMES_THE_ROWS = 13
LARGEST_MEGABYTES = 100


def contenders(frame: pd.DataFrame, trees: int) -> dict[str, Callable[[], object]]:
    """The libraries get their arrays ready-made; our time includes reading the DataFrame."""
    one_hot = pd.get_dummies(frame.drop(columns=TARGET), dtype=float)
    x, y = one_hot.to_numpy(dtype=float), frame[TARGET].to_numpy()
    filled = one_hot.fillna(one_hot.median()).to_numpy(dtype=float)  # scikit-learn's model takes no blanks
    shared = {"n_estimators": trees, "learning_rate": LEARNING_RATE, "random_state": 0}
    scikit = GradientBoostingClassifier(max_leaf_nodes=LEAVES, max_depth=None, **shared)
    light = lightgbm.LGBMClassifier(num_leaves=LEAVES, min_child_samples=1, n_jobs=1, verbose=-1, **shared)
    # The exact method has no leaf cap. Depth 3 allows the same 8 leaves.
    exact = xgboost.XGBClassifier(
        tree_method="exact", max_depth=3, reg_lambda=0, min_child_weight=0, n_jobs=1, **shared
    )
    return {
        "GBDT Lab": partial(fit_with_losses, frame, trees),
        "scikit-learn": partial(scikit.fit, filled, y),
        "LightGBM": partial(light.fit, x, y),
        "xgboost": partial(exact.fit, x, y),
    }


def seconds_by_repeat(jobs: Mapping[str, Callable[[], object]], repeats: int) -> dict[str, list[float]]:
    """Returns CPU times after one warm-up. The jobs alternate, so that a busy spell slows them all."""
    seconds: dict[str, list[float]] = {name: [] for name in jobs}
    for _ in range(repeats + 1):
        for name, job in jobs.items():
            gc.collect()  # no job pays for another's garbage
            start = time.process_time()
            job()
            seconds[name].append(time.process_time() - start)
    return {name: times[1:] for name, times in seconds.items()}


def median_ratio(times: list[float], others: list[float]) -> float:
    return statistics.median(each / other for each, other in zip(times, others, strict=True))


def milliseconds(times: list[float]) -> str:
    return f"{1000 * statistics.median(times):,.0f} ms"


def print_row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def print_header(*titles: str) -> None:
    print_row(*titles)
    print_row("---", *["---:"] * (len(titles) - 1))


def compare(repeats: int) -> Iterator[str]:
    """Prints the table, and yields each missed target."""
    cases = [  # short fits are the noisiest, and get more repeats
        ("200 × 5", number_table(200, 5), 100, 5 * repeats),
        ("1,000 × 10", number_table(1_000, 10), 100, repeats),
        ("10,000 × 20", number_table(10_000, 20), 30, repeats),
        ("Titanic-like", titanic_like_table(), 100, 5 * repeats),
    ]
    print_header(
        "table", "trees", "GBDT Lab", "scikit-learn", "LightGBM", "xgboost", "÷ scikit-learn", "÷ LightGBM"
    )
    for name, frame, trees, own_repeats in cases:
        seconds = seconds_by_repeat(contenders(frame, trees), own_repeats)
        scikit, light = (
            median_ratio(seconds["GBDT Lab"], seconds[peer]) for peer in ("scikit-learn", "LightGBM")
        )
        print_row(name, trees, *map(milliseconds, seconds.values()), f"{scikit:.2f}", f"{light:.1f}")
        if scikit > LARGEST_SHARE_OF_SCIKIT_LEARN:
            yield f"{name} takes {scikit:.3f} of scikit-learn's time"


def compare_variants(repeats: int) -> Iterator[str]:
    """Times the other losses and methods. XGBoost is compared with scikit-learn's plain model."""
    print()
    print_header("1,000 × 10, 100 trees", "GBDT Lab", "scikit-learn", "ratio")
    classes = number_table(1_000, 10)
    numbers = with_number_target(classes)
    size = {"max_leaf_nodes": LEAVES, "max_depth": None, "random_state": 0}
    adaboost = AdaBoostClassifier(
        DecisionTreeClassifier(**size), n_estimators=100, learning_rate=LEARNING_RATE
    )
    variants = [
        (classes, {"method": "xgboost", "reg_lambda": 1}, GradientBoostingClassifier(**size)),
        (classes, {"loss": "exponential"}, GradientBoostingClassifier(loss="exponential", **size)),
        *((numbers, {"loss": n}, GradientBoostingRegressor(loss=n, **size)) for n in LOSSES["regression"]),
        (classes, {"method": "adaboost"}, adaboost),
        (classes, {"method": "forest"}, RandomForestClassifier(max_features=None, **size)),
        (classes, {"method": "forest", "max_features": 3}, RandomForestClassifier(max_features=3, **size)),
        (numbers, {"method": "forest", "task": "regression"}, RandomForestRegressor(**size)),
    ]
    for frame, ours, scikit in variants:
        x, y = frame.drop(columns=TARGET).to_numpy(), frame[TARGET].to_numpy()
        jobs = {"ours": partial(fit_with_losses, frame, 100, **ours), "theirs": partial(scikit.fit, x, y)}
        seconds, name = list(seconds_by_repeat(jobs, repeats).values()), ", ".join(map(str, ours.values()))
        print_row(name, *map(milliseconds, seconds), f"{(ratio := median_ratio(*seconds)):.2f}")
        if ratio > LARGEST_SHARE_FOR_A_VARIANT:
            yield f"{name} takes {ratio:.3f} of scikit-learn's time"


def scale(repeats: int) -> Iterator[str]:
    print()
    print_header("rows (20 columns, 30 trees)", "time", "with 10 × the rows", "ratio")
    for rows in (100, 1_000, 5_000):  # the app accepts 50,000
        jobs = {str(n): partial(fit_with_losses, number_table(n, 20), 30) for n in (rows, 10 * rows)}
        small, large = seconds_by_repeat(jobs, repeats).values()
        ratio = median_ratio(large, small)
        print_row(f"{rows:,}", milliseconds(small), milliseconds(large), f"{ratio:.1f}")
        if ratio > LARGEST_COST_OF_TEN_TIMES_THE_ROWS:
            yield f"ten times {rows:,} rows cost {ratio:.1f} times the time"


def measure_memory() -> Iterator[str]:
    tracemalloc.start()  # numpy reports its arrays to it
    fit_with_losses(number_table(10_000, 20), 100)
    megabytes = tracemalloc.get_traced_memory()[1] / 1e6
    tracemalloc.stop()
    print(f"\nPeak memory above the imports, 10,000 × 20 with 100 trees, table included: {megabytes:.0f} MB")
    if megabytes >= LARGEST_MEGABYTES:
        yield f"the fit needs {megabytes:.0f} MB"


def main() -> None:
    parser = argparse.ArgumentParser(description="Time fit beside scikit-learn, LightGBM and xgboost.")
    parser.add_argument("--repeats", type=int, default=5)
    repeats = parser.parse_args().repeats
    if repeats < 1:
        parser.error("--repeats must be at least 1")
    with threadpool_limits(1):
        missed = [*compare(repeats), *compare_variants(repeats), *scale(repeats), *measure_memory()]
    if missed:
        sys.exit("Missed: " + "; ".join(missed))


if __name__ == "__main__":
    main()
