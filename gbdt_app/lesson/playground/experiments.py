"""Runs to compare, and experiments whose takeaway is worked out from the runs."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from gbdt_app import progress
from gbdt_app.lesson.blocks import Beside, Block, Chart, Grid, GridRow, Series, Tagged, Text
from gbdt_app.lesson.chapters import chapter_of
from gbdt_app.lesson.maths.numbers import given, short
from gbdt_app.locales import Translator
from gbdt_app.project import Project
from gbdt_engine import Settings
from gbdt_engine._inspect import CHOICES, DEFAULTS, REFUSED_ELSEWHERE, Floats, Trace, applies, label_text

MOST_RUNS = 4
_FIRST_RUN_COLOUR = 2  # skips the two colours of binary classes
ROWS_FOR_HOLDING_OUT = 20
_ALWAYS_NAMED = ("method", "learning_rate", "max_leaf_nodes", "n_estimators")

EXPERIMENTS: dict[str, tuple[dict[str, Any], ...]] = {
    "rate": ({"learning_rate": 0.05}, {"learning_rate": 1.0}),
    "size": ({"max_leaf_nodes": 2}, {"max_leaf_nodes": 32, "max_depth": None}),
    "trees": ({"n_estimators": 300, "learning_rate": 0.3},),
    "method": ({"method": "classic", "loss": None}, {"method": "xgboost", "loss": None, "reg_lambda": 1.0}),
}


@dataclass(frozen=True, eq=False)
class Run:
    """The losses of one fit, without its trees."""

    settings: Settings
    loss: str
    training: Floats
    held_out: Floats | None
    rows: int  # tells which rows were held out
    table: str = ""  # tells a pinned run's table and target from those of the others

    @classmethod
    def of(cls, trace: Trace, table: str = "") -> "Run":
        rows = zlib.crc32(trace.held_out.tobytes())
        return cls(trace.settings, trace.loss.name, trace.training_losses, trace.held_out_losses, rows, table)

    @property
    def yardstick(self) -> tuple[str, float | None]:
        """Returns what two runs must share for their losses to be comparable."""
        return self.loss, self.settings.alpha if applies("alpha", self.settings) else None

    def name(self, others: Sequence["Run"], t: Translator) -> str:
        """Names the run by its main settings, and any other in which the runs differ."""
        settings = self.settings
        facts = {
            "rate": given(settings.learning_rate),
            "leaves": settings.max_leaf_nodes,
            "trees": len(self.training) - 1,
        }
        key = "compare.run" if applies("learning_rate", settings) else "compare.run_without_rate"
        words = [t(key, method=t(f"choice.{settings.method}"), **facts)]
        for name, value in vars(settings).items():
            differs = any(getattr(other.settings, name) != value for other in others)
            if differs and name not in _ALWAYS_NAMED and applies(name, settings):
                if value is None:
                    shown = t("controls.not_set")
                else:
                    shown = t(f"choice.{value}") if name in CHOICES else label_text(value)
                words.append(f"{t(f'setting.{name}')} {shown}")
        return " · ".join(words)


def levels_off(settings: Settings) -> bool:
    """Returns whether the method averages its trees, and so has no best round to stop at."""
    return not chapter_of(settings.method).adds_trees


def experiments_for(settings: Settings) -> list[str]:
    """Returns the experiments that suit a method. A forest has no learning rate to vary."""
    return [name for name in EXPERIMENTS if name != "rate" or applies("learning_rate", settings)]


def _changed(project: Project, changes: dict[str, Any]) -> Project:
    """Applies the changes, and resets any setting that the new method would refuse."""
    changed = project.with_settings(**changes)
    refused = [name for name in REFUSED_ELSEWHERE if not applies(name, changed.settings)]
    return changed.with_settings(**{name: DEFAULTS[name] for name in refused})


def run_experiment(name: str, project: Project) -> list[Run]:
    return [Run.of(each.train()) for each in progress.counted(projects_of(name, project))]


def projects_of(name: str, project: Project) -> list[Project]:
    """Returns an experiment's projects: exact, with no early stop, and with held-out rows if possible."""
    usual = 0.3 if len(project.table) >= ROWS_FOR_HOLDING_OUT else 0
    fraction = project.settings.validation_fraction or usual
    base = replace(project, forced=()).with_settings(
        decimals=None, residual_tol=None, n_iter_no_change=None, validation_fraction=fraction, n_estimators=60
    )
    return [_changed(base, changes) for changes in EXPERIMENTS[name]]


def takeaway(runs: Sequence[Run], t: Translator, can_hold_out: bool = True) -> str:
    """Says what the runs show, comparing first the ends of their lines and then their lowest points."""
    if len({run.yardstick for run in runs}) > 1:
        return t("compare.other_losses")
    if len({run.table for run in runs}) > 1:
        return t("compare.other_tables")
    if len({run.rows for run in runs}) > 1:
        return t("compare.other_rows")
    tested = [run.held_out for run in runs if run.held_out is not None]
    unheld = t("compare.none_held_out" if can_hold_out else "compare.nothing_held_out")
    if len(runs) == 1 and not tested:
        return t.sentences([t("compare.ends_at", loss=short(runs[0].training[-1]).about), unheld])
    if len(runs) == 1:
        losses, best = tested[0], int(tested[0].argmin())
        if levels_off(runs[0].settings):
            return t("compare.levels_off", last=short(losses[-1]).about, count=len(losses) - 1)
        fits_closer = runs[0].training[-1] < runs[0].training[best]
        past_best = "compare.overfits" if fits_closer else "compare.past_best"
        key = past_best if short(losses[best]) != short(losses[-1]) else "compare.no_overfit"
        facts = {"best": short(losses[best]).about, "last": short(losses[-1]).about}
        return t(key, round=best, count=len(losses) - 1, **facts)

    def lowest(key: str, losses: list[float]) -> tuple[int | None, str]:
        """Returns the winning run and a sentence. No run wins if the least two losses print the same."""
        first, second = np.argsort(losses, kind="stable")[:2]
        is_level = short(losses[first]) == short(losses[second])
        numbers = sorted([first + 1, second + 1])
        said = t(
            f"{key}_level" if is_level else key, run=first + 1, runs=numbers, loss=short(losses[first]).about
        )
        return None if is_level else int(first), said

    closest, on_training = lowest("compare.fits_closest", [run.training[-1] for run in runs])
    if not tested:
        return t.sentences([on_training, unheld])
    winner, on_held_out = lowest("compare.predicts_best", [losses[-1] for losses in tested])
    said = [on_held_out, on_training]
    if closest is not None and winner is not None:
        said.append(t("compare.same_winner" if winner == closest else "compare.other_winner"))
    if any(levels_off(run.settings) for run in runs):
        return t.sentences(said)
    early = min(range(len(runs)), key=lambda run: tested[run].min())
    if short(least := tested[early].min()) != short(min(losses[-1] for losses in tested)):
        best = int(tested[early].argmin())
        said.append(t("compare.stopped_early", run=early + 1, round=best, loss=short(least).about))
    return t.sentences(said)


def comparison(runs: Sequence[Run], t: Translator, can_hold_out: bool = True, table: str = "") -> list[Block]:
    """Shows the runs side by side, and marks those that were pinned on another `table`."""
    loss = t(f"loss.{runs[0].loss}.name") if len({run.loss for run in runs}) == 1 else t("setting.loss")
    tags = [Tagged(t("compare.run_number", run=n + 1), _FIRST_RUN_COLOUR + n) for n in range(len(runs))]

    def chart(title: str, losses: list[Floats | None]) -> Chart:
        series = [
            Series("line", np.arange(float(len(line))), line, tag.colour, tag.text)
            for tag, line in zip(tags, losses, strict=True)
            if line is not None
        ]
        return Chart(series, t("axis.trees"), f"{title} · {loss}", "whole", height=300)

    rows = []
    for tag, run in zip(tags, runs, strict=True):
        held_out = (
            ["—"] * 3
            if run.held_out is None
            else [short(run.held_out[-1]).about, short(run.held_out.min()).about, str(run.held_out.argmin())]
        )
        name = run.name(runs, t)
        if run.table != table:
            name = f"{name} · {t('compare.other_table')}"
        rows.append(GridRow([tag, name, short(run.training[-1]).about, *held_out]))
    headers = [
        "",
        t("controls.settings"),
        t("compare.final_training"),
        t("compare.final_held_out"),
        t("compare.best_held_out"),
        t("word.round"),
    ]
    charts: Block = chart(t("word.training"), [run.training for run in runs])
    if any(run.held_out is not None for run in runs):
        charts = Beside([charts], [chart(t("word.held_out"), [run.held_out for run in runs])])
    return [Text(takeaway(runs, t, can_hold_out), "note"), Grid(headers, rows, text_columns=(0, 1)), charts]
