"""What one reader can make the server hold."""

import gc
import tracemalloc
import weakref
from dataclasses import replace

import numpy as np
import pytest

from gbdt_app.lesson.views.bands import bands
from gbdt_app.locales import Translator
from gbdt_app.project import editing
from gbdt_app.project.opening import project_in
from gbdt_app.session import memory, models, table_list
from gbdt_app.session.open_table import OpenTable, Upload
from gbdt_app.tables.files.options import GUESS
from gbdt_engine import InputError, Settings
from tests.samples import ARTICLE
from tests.sessions import session_with

MEGABYTE = 2**20


def long_text(seed):
    """A megabyte in 1,500 cells."""
    lines = (f"{row},{seed} {row} {'word ' * 400},{row % 2}" for row in range(500))
    content = "\n".join(["x,text,y", *lines]).encode()
    project, reading = project_in(content, "long.csv", GUESS, Settings(n_estimators=2))
    return OpenTable(project, "long.csv", upload=Upload("long.csv", content, GUESS, reading))


def held_by(make):
    gc.collect()
    tracemalloc.start()
    try:
        made = make()
        gc.collect()
        return made, *tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()


def test_a_tables_weight_is_near_what_python_holds_for_it():
    long_text(0)  # whatever is imported on the way
    table, held, _ = held_by(lambda: long_text(1))
    assert 0.5 < sum(table.sizes.values()) / held < 2


def test_undo_is_bounded_in_bytes_and_the_last_step_always_stays(monkeypatch):
    session, tables = session_with(), []
    for limit, steps in ((4 * MEGABYTE, range(2, 5)), (0, [1])):
        monkeypatch.setattr(table_list, "MOST_HISTORY_BYTES", limit)
        for seed in range(7):
            session.edit(long_text(seed).project)
            tables.append(weakref.ref(session.project.table))
        gc.collect()
        assert len(session.table.done) in steps
        assert sum(table() is not None for table in tables) == len(session.table.done) + 1


def test_edits_to_one_column_do_not_count_the_others_again(monkeypatch):
    monkeypatch.setattr(table_list, "MOST_HISTORY_BYTES", 4 * MEGABYTE)
    session = session_with(long_text(0))
    for value in range(20):
        session.edit(editing.write_cells(session.project, 0, 0, [[f"{value}.5"]], Translator()))
    assert len(session.table.done) == 20


def test_tables_are_bounded_in_bytes_and_a_refusal_loses_none(monkeypatch):
    monkeypatch.setattr(table_list, "MOST_TABLE_BYTES", 5 * MEGABYTE)
    monkeypatch.setattr(memory, "HEAVY_BYTES", MEGABYTE)
    session = session_with()
    with pytest.raises(InputError) as refusal:
        for seed in range(5):
            session.open(long_text(seed))
    assert refusal.value.code == "tables_too_heavy"
    assert len(session.tables.listed) == 3 and session.table is session.tables.listed[-1]


@pytest.mark.parametrize(("limit", "count"), [(models.MOST_MODEL_BYTES, models.MOST_MODELS), (0, 2)])
def test_a_reader_keeps_few_models_and_always_the_one_on_show(monkeypatch, limit, count):
    monkeypatch.setattr(models, "MOST_MODEL_BYTES", limit)
    session, kept = session_with(), []
    for project in (ARTICLE, *(ARTICLE.with_settings(n_estimators=trees) for trees in range(3, 12))):
        session.keep_model(project, project.train())
        kept.append(weakref.ref(session.models.get(project)))
    assert sum(model() is not None for model in kept) == count
    assert session.models.get(replace(ARTICLE, new_row=())) is kept[0]() is not None
    assert session_with().models.get(ARTICLE) is None


def test_bands_are_numpys_percentiles_without_every_round_in_memory():
    def at_round(done):
        return np.random.RandomState(done).normal(size=20_000)

    rounds, groups = 200, [np.arange(0, 20_000, 2), np.arange(1, 20_000, 2), np.array([7])]
    found, _, peak = held_by(lambda: bands(at_round, rounds, groups))
    whole = np.array([at_round(done) for done in range(rounds)])
    for rows, lines in zip(groups, found, strict=True):
        np.testing.assert_allclose(lines, np.percentile(whole[:, rows], [10, 50, 90], axis=1), atol=1e-12)
    assert peak < whole.nbytes / 4
