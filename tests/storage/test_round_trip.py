"""Whatever the app can hold comes back the same from a file and from a link."""

import json
import tracemalloc
from dataclasses import replace
from urllib.parse import quote

import numpy as np
import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from gbdt_app.project import Project
from gbdt_app.project.examples import EXAMPLES, example
from gbdt_app.project.storage import (
    MAX_LINK_CHARS,
    from_file,
    from_query,
    looks_like_project,
    to_file,
    to_query,
)
from gbdt_app.project.storage.schema import DEFAULT_SETTINGS
from gbdt_app.tables import Table, limits
from gbdt_app.tables.values import KINDS, array_of
from gbdt_engine import InputError, Settings
from gbdt_engine._forced import ForcedSplit
from tests.frames import frame_of

AWKWARD = ['size 6"', "C:\\", '\\"', "[{,", "特徵四", "=1+1", "a\r\nb", "\0", "", " ", "nan", "12", "🌳"]
TEXTS = st.sampled_from(AWKWARD) | st.text(max_size=6)
NUMBERS = st.sampled_from([-0.0, 0.1 + 0.2, 2.0**53 + 2]) | st.floats(allow_nan=False, allow_infinity=False)
CELLS = {"number": NUMBERS, "category": TEXTS, "date": st.datetimes().map(lambda d: d.replace(microsecond=0))}
CELLS["time"] = st.integers(-(10**9), 10**9).map(lambda thousandths: thousandths / 1000)
ANY_CELL = st.none() | NUMBERS | TEXTS
SETTINGS = st.builds(
    Settings,
    learning_rate=st.just(0.1) | st.floats(1e-9, 10),
    n_estimators=st.integers(1, 5000),
    max_depth=st.none() | st.integers(1, 9),
    task=st.sampled_from([None, "binary", "multiclass", "regression"]),
    positive_class=ANY_CELL | st.booleans() | st.integers(),
    decimals=st.none() | st.integers(0, 10),
    base_prediction=st.none() | st.floats(-1e100, 1e100),
    validation_fraction=st.floats(0.01, 0.9),
    n_iter_no_change=st.none() | st.integers(1, 9),
    random_state=st.integers(0, 2**32 - 1),
    method=st.sampled_from(["classic", "xgboost"]),
)
FORCED = st.builds(
    ForcedSplit,
    round=st.integers(1, 9),
    tree_class=st.none() | TEXTS,
    path=st.text("yn", max_size=4),
    column=TEXTS,
    test=st.sampled_from(["at_most", "equals", "is_blank"]),
    value=ANY_CELL,
    blank_is_yes=st.booleans(),
)


@st.composite
def projects(draw):
    rows, columns = draw(st.integers(0, 5)), {}
    for name in draw(st.lists(TEXTS, min_size=1, max_size=4, unique=True)):
        kind = draw(st.sampled_from(KINDS))
        cells = draw(st.lists(st.none() | CELLS[kind], min_size=rows, max_size=rows))
        columns[name] = array_of(cells, kind)
    names = st.sampled_from(list(columns))
    return Project(
        Table.of(pd.DataFrame(columns)),
        draw(names),
        draw(SETTINGS),
        tuple(draw(st.lists(names | TEXTS, max_size=2))),  # an edit can leave a stale name behind
        tuple(draw(st.lists(FORCED, max_size=2))),
        tuple(draw(st.dictionaries(names | TEXTS, ANY_CELL, max_size=3)).items()),
    )


def random_project(rows, columns):
    frame = pd.DataFrame(np.random.RandomState(0).normal(size=(rows, columns))).rename(columns=str)
    return Project(Table.of(frame), "0")


@settings(max_examples=150, derandomize=True, deadline=None, suppress_health_check=[HealthCheck.too_slow])
@given(projects())
def test_any_project_survives_a_file_and_a_link(project):
    saved, query = to_file(project), to_query(project)
    assert looks_like_project(saved)
    assert quote(query["p"]) == query["p"]
    used = [name for name in project.table.names if name in (*project.features, project.target)]
    linked = replace(
        project,
        table=Table.of(frame_of(project.table)[used]),
        left_out=(),
        forced=tuple(split for split in project.forced if split.column in used),
        new_row=tuple(pair for pair in project.new_row if pair[0] in used),
    )
    for opened, wanted in ((from_file(saved), project), (from_query(query), linked)):
        assert opened == wanted
        assert type(opened.settings.positive_class) is type(project.settings.positive_class)
        pd.testing.assert_frame_equal(frame_of(opened.table), frame_of(wanted.table), check_exact=True)


def test_a_file_writes_out_every_setting_of_version_1_and_a_later_one_if_it_is_used():
    assert list(json.loads(to_file(example("xor")))["settings"]) == list(DEFAULT_SETTINGS)
    assert list(json.loads(to_file(example("outlier")))["settings"]) == [*DEFAULT_SETTINGS, "loss"]


@pytest.mark.parametrize("name", EXAMPLES)
def test_an_example_has_a_short_link_and_a_file_that_stands_alone(name):
    opened = from_file(to_file(example(name)))
    assert isinstance(json.loads(to_file(opened))["table"], list)
    assert to_query(opened) == {"example": name}
    assert from_query({"example": name, "step": "3"}) == opened


def test_a_link_names_an_example_table_instead_of_carrying_it():
    changed = example("penguins").with_settings(learning_rate=0.25)
    assert len(to_query(changed)["p"]) < 100
    assert from_query(to_query(changed)) == changed


def test_a_query_without_a_project_gives_none():
    assert from_query({"lang": "en"}) is None


def test_a_link_is_given_only_while_it_fits():
    assert 0.8 * MAX_LINK_CHARS < len(to_query(random_project(300, 2))["p"]) <= MAX_LINK_CHARS
    assert to_query(random_project(400, 2)) is None


def test_no_link_is_made_that_would_be_too_large_to_unpack():
    assert to_query(Project(Table.of({"y": ["a" * 1000] * 300}), "y")) is None


@pytest.mark.slow
def test_the_largest_table_has_a_file_and_no_memory_goes_on_a_link():
    project = random_project(limits.MAX_ROWS, limits.MAX_CELLS // limits.MAX_ROWS)
    tracemalloc.start()
    query, (_, peak) = to_query(project), tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert query is None and peak < 1_000_000
    saved = to_file(project)
    assert len(saved) > limits.MAX_FILE_BYTES
    assert from_file(saved) == project


@pytest.mark.parametrize(
    ("changes", "code"),
    [
        ({"target": "gone"}, "project_unknown_target"),
        ({"new_row": (("Age", float("inf")),)}, "project_not_plain"),
        ({"left_out": ("\ud800",)}, "project_not_plain"),
    ],
)
def test_nothing_is_written_that_would_not_open(changes, code):
    project = replace(example("article"), **changes)
    assert to_query(project) is None
    with pytest.raises(InputError) as refusal:
        to_file(project)
    assert refusal.value.code == code
