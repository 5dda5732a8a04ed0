"""`explain`: the stage in a notebook's output, with no server."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from gbdt_app import importers
from gbdt_app.exports import slides
from gbdt_app.exports.request import pick_rounds
from gbdt_app.exports.walkthrough import check_size
from gbdt_app.importers.rows import as_frame
from gbdt_app.lesson.chapters import open_lesson
from gbdt_app.lesson.lesson import Lesson
from gbdt_app.locales import LANGUAGES, Translator, language_for, system_language
from gbdt_engine import InputError, Settings, fit
from gbdt_engine._inspect import Dataset, Floats
from gbdt_engine._inspect_pandas import Model, columns_of, prepare_frame, trace_of, with_gaps_read

_MOST_NODES = 250  # the limit on the trees that are shown when the caller names no rounds


class Explanation:
    """What `explain` returns. As a cell's last line, it shows the stage."""

    def __init__(self, model: Model, lesson: Lesson, rounds: list[int]) -> None:
        self.model, self._lesson, self._rounds = model, lesson, rounds

    def __repr__(self) -> str:
        return f"Explanation({self.model!r})"

    def _repr_html_(self) -> str:
        return slides.framed(self._lesson, self._page)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes the same lesson as one HTML file, or as a PowerPoint deck if the name ends in .pptx."""
        ending = Path(path).suffix.lower()
        with _errors_explained(self._lesson.t):
            if ending not in (".html", ".htm", ".pptx"):
                raise InputError("cannot_save_as", path=os.fspath(path), endings=[".html", ".pptx"])
        Path(path).write_bytes(self._presentation() if ending == ".pptx" else self._page.encode())

    def _presentation(self) -> bytes:
        from gbdt_app.exports.pptx import presentation  # imported here because it is slow to load

        return presentation(self._lesson, self._rounds, ["new_row"])

    @cached_property
    def _page(self) -> str:
        with _errors_explained(self._lesson.t):
            return slides.deck(self._lesson, self._rounds)


def explain(
    subject: Any,
    second: Any = None,
    third: Any = None,
    /,
    *,
    lang: str | None = None,
    rounds: str | int | Iterable[int] | None = None,
    **named: Any,
) -> Explanation:
    """`explain(frame, target, settings=None)` fits a table. `explain(fitted, X, y)` takes a model as it is.

    `lang` is "en", "zh-Hant" or "zh-Hans". `rounds` names those to show, such as [1, 2, 50] or "1-3, 50".
    """
    t = Translator(system_language())
    with _errors_explained(t):
        if lang is not None and not str(lang).lower().startswith(("en", "zh")):
            raise InputError("setting_choice", name="lang", value=lang, choices=list(LANGUAGES))
    with _errors_explained(t := Translator(language_for(lang)) if lang else t):
        is_table = isinstance(subject, pd.DataFrame) or hasattr(subject, "to_pandas")
        names = ("target", "settings") if is_table else ("X", "y")
        if unknown := named.keys() - names:
            raise TypeError(f"explain() got an unexpected keyword argument {unknown.pop()!r}")
        second, third = named.get(names[0], second), named.get(names[1], third)
        model = fit(subject, second, third) if is_table else _as_model(subject, second, third)
        trace = trace_of(model)
        lesson = open_lesson(trace, t, new_row=_typical_row(trace.data))
        check_size(lesson, shown := _rounds(lesson, rounds))
        return Explanation(model, lesson, shown)


@contextmanager
def _errors_explained(t: Translator) -> Iterator[None]:
    """Adds the translated message to an InputError as a note, which a traceback shows under its code."""
    try:
        yield
    except InputError as error:
        error.add_note(t.explain(error))
        raise


def _as_model(fitted: Any, table: Any, y: Any) -> Model:
    if not isinstance(fitted, Model):
        return importers.imported(fitted, table, y)
    trace = trace_of(fitted)
    if table is not None and not _is_same_table(trace.data, trace.settings, table, y):
        raise InputError("fitted_on_other_rows")
    return fitted


def _is_same_table(data: Dataset, settings: Settings, table: Any, y: Any) -> bool:
    frame = as_frame(table, [feature.name for feature in data.features]).copy()
    if np.ndim(y) == 1 and len(y) == len(frame):
        frame[data.target] = np.asarray(y)
    given = prepare_frame(with_gaps_read(frame), data.target, settings)
    values = data.encode(columns_of(with_gaps_read(frame)))[:, given.row_numbers - 1]
    has_same_features = np.array_equal(values, data.values, equal_nan=True)
    return has_same_features and np.array_equal(given.observed, data.observed)


def _typical_row(data: Dataset) -> Floats:
    """Returns a row made of each column's commonest category or median number."""
    cells = []
    for feature, column in zip(data.features, data.values, strict=True):
        known = np.sort(column[~np.isnan(column)])
        middle = known[(len(known) - 1) // 2] if len(known) else np.nan
        cells.append(np.bincount(known.astype(np.intp)).argmax() if feature.kind == "category" else middle)
    return np.array(cells, np.float64)[:, None]


def _rounds(lesson: Lesson, wanted: str | int | Iterable[int] | None) -> list[int]:
    if wanted is not None:
        listed = wanted if isinstance(wanted, Iterable) and not isinstance(wanted, str) else [wanted]
        return pick_rounds(",".join(map(str, listed)), lesson)
    return lesson.outline.default_rounds(lambda rounds: _are_few(lesson, rounds))


def _are_few(lesson: Lesson, rounds: list[int]) -> bool:
    """Tells whether the rounds' trees are small enough to show. A tree's own steps count as ten nodes."""
    return sum(10 + len(tree.nodes) for n in rounds for tree in lesson.trace.rounds[n - 1]) <= _MOST_NODES
