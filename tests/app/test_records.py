"""What the browser keeps, with a dictionary in the place of IndexedDB and of `assets/keeper.js`."""

import json
from dataclasses import replace

import pytest

from gbdt_app.lesson.playground.experiments import Run
from gbdt_app.project.examples import example
from gbdt_app.ui import keeping, records, returning
from gbdt_app.ui.pins import table_stamp
from gbdt_app.ui.reading import open_file
from gbdt_app.ui.sittings import Attempt
from gbdt_app.ui.state import Arrival, Visitor
from gbdt_app.ui.work import Work
from tests.app.test_editing import type_down, values
from tests.samples import ARTICLE, PROJECTS


class Tab:
    def __init__(self, store, query=(), state=None):
        query = dict(query)
        name = query.get("example", "article")
        self.store, self.keys, self.visitor = (
            store,
            set(store),
            Visitor(work=Work(example(name), origin=name)),
        )
        visitor = self.visitor
        visitor.arrival, visitor.awaits_tab = Arrival(query, visitor.work, visitor.project), "table" in query
        kept = {"records": json.loads(json.dumps([*store.values()])), "tab": state, "wasForgotten": False}
        returning.welcome_back(visitor, {"kept": kept, "wasOpen": False, "edits": []}, "data")
        self.save()

    def save(self):
        tables = records.table_records(self.visitor)
        state = {each.key: each for each in (*tables.values(), *records.other_records(self.visitor))}
        for key, value, blob in (state[key] for key in state if key not in self.keys):
            self.store[key] = {"key": key, "value": value, "blob": blob and blob.text}
        for key in self.keys - state.keys() - set(self.visitor.browser.unreadable):
            self.store.pop(key, None)
        self.keys = set(state)
        return returning.tab_state(self.visitor, tables[self.visitor.work].key)

    @property
    def names(self):
        return sorted(work.name for work in self.visitor.shelf if not work.origin)

    @property
    def notices(self):
        return [note.code for note in self.visitor.notices]


@pytest.fixture
def store():
    tab = Tab(kept := {})
    open_file(tab.visitor, "marks.csv", b"x,y\n01,a\n2,b\n3,a\n")
    tab.visitor.change_settings(learning_rate=1)
    tab.save()
    return kept


def test_tomorrow_has_the_table_its_place_pins_scores_and_hide_results(store):
    before = (tab := Tab(store)).visitor
    before.work.keep_bookmark({"step": "outputs-2", "row": 3})
    before.pins.append(run := Run.of(before.project.train(), table_stamp(before.project)))
    before.sittings.of(before.project, "first").attempts[0] = attempt = Attempt(["right"], ["3"], True, True)
    for count in range(1, 40):  # looking at other models pushes no score out
        before.sittings.of(ARTICLE.with_settings(n_estimators=count), "first")
    before.choices[records.HIDE_RESULTS] = True
    tab.save()

    after = Tab(store).visitor
    assert (after.work.name, after.project, after.work.bookmark) == (
        "marks.csv",
        before.project,
        before.work.bookmark,
    )
    assert [(each.settings, each.training.tolist(), each.table) for each in after.pins] == [
        (run.settings, run.training.tolist(), run.table)
    ]
    assert after.sittings.of(after.project, "first").attempts == {0: attempt}
    assert after.choices[records.HIDE_RESULTS] is True


def test_opening_a_page_rewrites_no_record(store):
    """Otherwise a second tab would make a second version of a table that it only showed."""
    keys = set(store)
    Tab(store)
    assert set(store) == keys


def test_two_tabs_keep_each_others_tables(store):
    first, second = Tab(store), Tab(store)
    open_file(first.visitor, "one.csv", b"x,y\n1,a\n2,b\n")
    type_down(second.visitor, 0, "9")
    for tab in (second, first, second):
        tab.save()
    later = Tab(store, {"table": second.visitor.work.id})
    assert (later.names, values(later.visitor, 0), later.notices) == (["marks.csv", "one.csv"], [9, 2, 3], [])


def test_a_table_changed_in_two_tabs_keeps_both_versions_and_a_refresh_gives_each_its_own(store):
    tabs = Tab(store), Tab(store)
    states = [(type_down(tab.visitor, 0, cell), tab.save())[1] for tab, cell in zip(tabs, "78", strict=True)]
    for state, cell in zip(states, (7, 8), strict=True):
        again = Tab(dict(store), {"table": tabs[0].visitor.work.id}, state)
        assert (again.visitor.work.name, values(again.visitor, 0)[0]) == ("marks.csv", cell)
        assert (again.names, again.notices) == (["marks.csv", "marks.csv (2)"], ["two_versions"])
    assert (Tab(store).notices, Tab(store).notices) == (["two_versions"], [])


def test_removing_a_table_spares_what_another_tab_has_made_of_it(store):
    first, second = Tab(store), Tab(store)
    type_down(second.visitor, 0, "9")
    second.save()
    first.visitor.remove_table(first.visitor.work)
    first.save()
    assert Tab(store).names == ["marks.csv"]


def test_a_link_wins_over_the_last_table_but_costs_no_splits_of_ones_own(store):
    tab = Tab(store)
    tab.visitor.open(Work(replace(PROJECTS["forced"]), origin="article"))
    tab.save()
    linked = Tab(store, {"example": "article"})
    assert (linked.visitor.project, linked.names) == (ARTICLE, ["Edited: Who likes sci-fi?", "marks.csv"])


def test_an_address_from_another_browser_says_so():
    tab = Tab({}, {"table": "0123abcd"})
    assert (tab.notices, tab.visitor.project) == (["not_in_this_browser"], ARTICLE)


@pytest.mark.parametrize("damage", [{"blob": "not base64!"}, {"value": None}, {"value": {"version": 99}}])
def test_a_record_that_cannot_be_read_is_told_and_left_alone(store, damage):
    key = next(key for key, record in store.items() if record["blob"])
    store[key] |= damage
    store["practice/a/b"] = {"key": "practice/a/b", "value": {"seed": "x", "attempts": {}}}
    assert (Tab(store).notices, key in store) == (["tables_unreadable"], True)


def test_a_new_table_never_pushes_out_one_that_is_kept(store, monkeypatch):
    visitor = Tab(store).visitor
    monkeypatch.setattr(records, "MAX_KEPT_CHARS", len(records.packed_tables(visitor)[visitor.work].text) + 1)
    open_file(visitor, "small.csv", b"x,y\n1,a\n2,b\n")
    assert keeping.at_risk(visitor) == [visitor.work]


def test_a_tab_keeps_its_own_version_after_the_other_tab_has_listed_both(store):
    marking, idle = Tab(store), Tab(store)
    query = {"table": marking.visitor.work.id}
    type_down(marking.visitor, 0, "555")
    state = marking.save()
    idle.visitor.change_settings(learning_rate=0.2)
    Tab(store, query, idle.save())
    again = Tab(store, query, state)
    assert (values(again.visitor, 0)[0], again.notices) == (555, ["two_versions"])


def test_two_tabs_add_up_their_practice_scores(store):
    right, missed = Attempt(["right"], [], False, True), Attempt(["wrong"], ["1"], True, False)
    for tab, attempts in zip((Tab(store), Tab(store)), ({0: right}, {0: Attempt(), 1: missed}), strict=True):
        tab.visitor.sittings.of(tab.visitor.project, "first").attempts = attempts
        tab.save()
    later = Tab(store).visitor
    assert later.sittings.of(later.project, "first").attempts == {0: right, 1: missed}
