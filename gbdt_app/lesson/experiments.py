"""Runs to compare, and experiments whose takeaway is worked out from the runs."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from gbdt_app.lesson.blocks import Beside, Block, Chart, Grid, GridRow, Series, Tagged, Text
from gbdt_app.lesson.numbers import given, short
from gbdt_app.locales import Translator
from gbdt_app.project import Project
from gbdt_engine import Settings
from gbdt_engine._inspect import Floats, Trace

MOST_RUNS = 4
_FIRST_RUN_COLOUR = 2  # past the two that binary classes wear
_ROWS_FOR_HOLDING_OUT = 20

EXPERIMENTS: dict[str, tuple[dict[str, Any], ...]] = {
    "rate": ({"learning_rate": 0.05}, {"learning_rate": 1.0}),
    "size": ({"max_leaf_nodes": 2}, {"max_leaf_nodes": 32, "max_depth": None}),
    "trees": ({"n_estimators": 300, "learning_rate": 0.3},),
    "method": ({"method": "classic"}, {"method": "xgboost", "reg_lambda": 1.0}),
}


@dataclass(frozen=True, eq=False)
class Run:
    """The losses of one fit, without its trees."""

    settings: Settings
    loss: str
    training: Floats
    held_out: Floats | None

    @classmethod
    def of(cls, trace: Trace) -> "Run":
        return cls(trace.settings, trace.loss.name, trace.training_losses, trace.held_out_losses)

    def name(self, t: Translator) -> str:
        settings = self.settings
        facts = {
            "rate": given(settings.learning_rate),
            "leaves": settings.max_leaf_nodes,
            "trees": len(self.training) - 1,
        }
        return t("compare.run", method=t(f"choice.{settings.method}"), **facts)


def run_experiment(name: str, project: Project, train: Callable[[Project], Trace]) -> list[Run]:
    """Exact arithmetic, no early stop, and held-out rows where the table can spare them."""
    fraction = project.settings.validation_fraction or (
        0.3 if len(project.table) >= _ROWS_FOR_HOLDING_OUT else 0
    )
    base = replace(project, forced=()).with_settings(
        decimals=None, residual_tol=None, n_iter_no_change=None, validation_fraction=fraction, n_estimators=60
    )
    return [Run.of(train(base.with_settings(**changes))) for changes in EXPERIMENTS[name]]


def takeaway(runs: Sequence[Run], t: Translator) -> str:
    if len(runs) == 1 and (losses := runs[0].held_out) is not None:
        best = int(losses.argmin())
        key = "compare.overfits" if best < len(losses) - 1 else "compare.no_overfit"
        return t(
            key,
            round=best,
            best=short(losses[best]).about,
            last=short(losses[-1]).about,
            count=len(losses) - 1,
        )
    closest = min(runs, key=lambda run: run.training[-1])
    sentences = [
        t("compare.fits_closest", run=runs.index(closest) + 1, loss=short(closest.training[-1]).about)
    ]
    tested = [
        (float(run.held_out.min()), int(run.held_out.argmin()), run)
        for run in runs
        if run.held_out is not None
    ]
    if not tested:
        return t.sentences([*sentences, t("compare.nothing_held_out")])
    loss, best, winner = min(tested, key=lambda entry: entry[0])
    sentences.append(
        t("compare.predicts_best", run=runs.index(winner) + 1, loss=short(loss).about, round=best)
    )
    return t.sentences(
        [*sentences, t("compare.same_winner" if winner is closest else "compare.other_winner")]
    )


def comparison(runs: Sequence[Run], t: Translator) -> list[Block]:
    def chart(title: str, losses: list[Floats | None]) -> Chart:
        series = [
            Series(
                "line",
                np.arange(float(len(line))),
                line,
                _FIRST_RUN_COLOUR + place,
                t("compare.run_number", run=place + 1),
            )
            for place, line in enumerate(losses)
            if line is not None
        ]
        return Chart(
            series, t("axis.trees"), f"{title} · {t(f'loss.{runs[0].loss}.name')}", "whole", height=300
        )

    rows = []
    for place, run in enumerate(runs):
        held_out = (
            ["—", "—"]
            if run.held_out is None
            else [short(run.held_out.min()).about, str(run.held_out.argmin())]
        )
        tag = Tagged(t("compare.run_number", run=place + 1), _FIRST_RUN_COLOUR + place)
        rows.append(GridRow([tag, run.name(t), short(run.training[-1]).about, *held_out]))
    headers = [
        "",
        t("sidebar.settings"),
        t("compare.final_training"),
        t("compare.best_held_out"),
        t("word.round"),
    ]
    charts: Block = chart(t("word.training"), [run.training for run in runs])
    if any(run.held_out is not None for run in runs):
        charts = Beside([charts], [chart(t("word.held_out"), [run.held_out for run in runs])])
    return [Text(takeaway(runs, t), "note"), Grid(headers, rows, text_columns=(0, 1)), charts]
