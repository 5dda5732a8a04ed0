"""What the browser keeps, with a dictionary in the place of IndexedDB and of `web/storage/sync.js`."""

import json
from dataclasses import replace

import pytest

from gbdt_app.lesson.playground.experiments import Run
from gbdt_app.project.examples import example
from gbdt_app.session.actions.files import open_file
from gbdt_app.session.actions.playground import pinned_runs
from gbdt_app.session.open_table import OpenTable
from gbdt_app.session.pins import table_stamp
from gbdt_app.session.scores import Attempt
from gbdt_app.session.state import Arrival
from gbdt_app.session.storage import exchange, records, restoring
from tests.samples import ARTICLE, PROJECTS
from tests.session.test_editing import type_down, values
from tests.sessions import act, session_with


class Tab:
    def __init__(self, store, query=(), state=None):
        query = dict(query)
        name = query.get("example", "article")
        self.store, self.keys, self.session = (
            store,
            set(store),
            session_with(OpenTable(example(name), origin=name)),
        )
        session = self.session
        session.arrival, session.browser.is_awaited = (
            Arrival(query, session.table, session.project),
            "table" in query,
        )
        kept = {"records": json.loads(json.dumps([*store.values()])), "tab": state, "wasForgotten": False}
        restoring.restore_session(session, {"kept": kept, "wasOpen": False, "edits": []}, "data")
        self.save()

    def save(self):
        tables = records.table_records(self.session)
        state = {each.key: each for each in (*tables.values(), *records.other_records(self.session))}
        for key, value, blob in (state[key] for key in state if key not in self.keys):
            self.store[key] = {"key": key, "value": value, "blob": blob and blob.text}
        for key in self.keys - state.keys() - set(self.session.browser.unreadable):
            self.store.pop(key, None)
        self.keys = set(state)
        return restoring.tab_state(self.session, tables[self.session.table].key)

    @property
    def names(self):
        return sorted(table.name for table in self.session.tables.listed if not table.origin)

    @property
    def notices(self):
        return [note.code for note in self.session.notices]


@pytest.fixture
def store():
    tab = Tab(kept := {})
    open_file(tab.session, "marks.csv", b"x,y\n01,a\n2,b\n3,a\n")
    act(tab.session, "set_unchecked", learning_rate=1)
    tab.save()
    return kept


def test_tomorrow_has_the_table_its_place_pins_scores_and_hide_results(store):
    before = (tab := Tab(store)).session
    before.table.set_bookmark({"step": "outputs-2", "row": 3})
    pinned_runs(before).append(run := Run.of(before.project.train(), table_stamp(before.project)))
    before.scores.of(before.project, "first").attempts[0] = attempt = Attempt(["right"], ["3"], True, True)
    for count in range(1, 40):  # looking at other models pushes no score out
        before.scores.of(ARTICLE.with_settings(n_estimators=count), "first")
    before.choices[records.HIDE_RESULTS] = True
    tab.save()

    after = Tab(store).session
    assert (after.table.name, after.project, after.table.bookmark) == (
        "marks.csv",
        before.project,
        before.table.bookmark,
    )
    assert [(each.settings, each.training.tolist(), each.table) for each in pinned_runs(after)] == [
        (run.settings, run.training.tolist(), run.table)
    ]
    assert after.scores.of(after.project, "first").attempts == {0: attempt}
    assert after.choices[records.HIDE_RESULTS] is True


def test_opening_a_page_rewrites_no_record(store):
    """Otherwise a second tab would make a second version of a table that it only showed."""
    keys = set(store)
    Tab(store)
    assert set(store) == keys


def test_two_tabs_keep_each_others_tables(store):
    first, second = Tab(store), Tab(store)
    open_file(first.session, "one.csv", b"x,y\n1,a\n2,b\n")
    type_down(second.session, 0, "9")
    for tab in (second, first, second):
        tab.save()
    later = Tab(store, {"table": second.session.table.id})
    assert (later.names, values(later.session, 0), later.notices) == (["marks.csv", "one.csv"], [9, 2, 3], [])


def test_a_table_changed_in_two_tabs_keeps_both_versions_and_a_refresh_gives_each_its_own(store):
    tabs = Tab(store), Tab(store)
    states = [(type_down(tab.session, 0, cell), tab.save())[1] for tab, cell in zip(tabs, "78", strict=True)]
    for state, cell in zip(states, (7, 8), strict=True):
        again = Tab(dict(store), {"table": tabs[0].session.table.id}, state)
        assert (again.session.table.name, values(again.session, 0)[0]) == ("marks.csv", cell)
        assert (again.names, again.notices) == (["marks.csv", "marks.csv (2)"], ["two_versions"])
    assert (Tab(store).notices, Tab(store).notices) == (["two_versions"], [])


def test_removing_a_table_spares_what_another_tab_has_made_of_it(store):
    first, second = Tab(store), Tab(store)
    type_down(second.session, 0, "9")
    second.save()
    act(first.session, "remove_table", id=first.session.table.id)
    first.save()
    assert Tab(store).names == ["marks.csv"]


def test_a_link_wins_over_the_last_table_but_costs_no_splits_of_ones_own(store):
    tab = Tab(store)
    tab.session.open(OpenTable(replace(PROJECTS["forced"]), origin="article"))
    tab.save()
    linked = Tab(store, {"example": "article"})
    assert (linked.session.project, linked.names) == (ARTICLE, ["Edited: Who likes sci-fi?", "marks.csv"])


def test_an_address_from_another_browser_says_so():
    tab = Tab({}, {"table": "0123abcd"})
    assert (tab.notices, tab.session.project) == (["not_in_this_browser"], ARTICLE)


@pytest.mark.parametrize("damage", [{"blob": "not base64!"}, {"value": None}, {"value": {"version": 99}}])
def test_a_record_that_cannot_be_read_is_told_and_left_alone(store, damage):
    key = next(key for key, record in store.items() if record["blob"])
    store[key] |= damage
    store["practice/a/b"] = {"key": "practice/a/b", "value": {"seed": "x", "attempts": {}}}
    assert (Tab(store).notices, key in store) == (["tables_unreadable"], True)


def test_a_new_table_never_pushes_out_one_that_is_kept(store, monkeypatch):
    session = Tab(store).session
    monkeypatch.setattr(
        records, "MAX_KEPT_CHARS", len(records.packed_tables(session)[session.table].text) + 1
    )
    open_file(session, "small.csv", b"x,y\n1,a\n2,b\n")
    assert exchange.at_risk(session) == [session.table]


def test_a_tab_keeps_its_own_version_after_the_other_tab_has_listed_both(store):
    marking, idle = Tab(store), Tab(store)
    query = {"table": marking.session.table.id}
    type_down(marking.session, 0, "555")
    state = marking.save()
    act(idle.session, "set_unchecked", learning_rate=0.2)
    Tab(store, query, idle.save())
    again = Tab(store, query, state)
    assert (values(again.session, 0)[0], again.notices) == (555, ["two_versions"])


def test_two_tabs_add_up_their_practice_scores(store):
    right, missed = Attempt(["right"], [], False, True), Attempt(["wrong"], ["1"], True, False)
    for tab, attempts in zip((Tab(store), Tab(store)), ({0: right}, {0: Attempt(), 1: missed}), strict=True):
        tab.session.scores.of(tab.session.project, "first").attempts = attempts
        tab.save()
    later = Tab(store).session
    assert later.scores.of(later.project, "first").attempts == {0: right, 1: missed}
