"""Edits, limits, and what one reader's session keeps."""

import numpy as np
import pytest

from gbdt_app.exports.request import pick_rounds
from gbdt_app.lesson.advice import diagnose
from gbdt_app.locales import Translator
from gbdt_app.project import Project, editing, limits
from gbdt_app.project.examples import example
from gbdt_app.session.actions.playground import pinned_runs
from gbdt_app.session.open_table import MOST_UNDOS
from gbdt_app.tables import Table
from gbdt_engine import InputError, Settings
from tests.frames import frame_of
from tests.samples import ARTICLE, PROJECTS, lesson_of
from tests.sessions import act, session_with

T = Translator()


def refusal(action, *arguments):
    with pytest.raises(InputError) as raised:
        action(*arguments)
    return raised.value


def test_a_rename_carries_every_choice_along():
    renamed = editing.rename_columns(PROJECTS["forced"], 1, ["年齡", "", "y"], T)
    assert (renamed.target, renamed.forced[0].column, renamed.new_cells()["年齡"]) == ("y", "年齡", 25)
    assert np.array_equal(renamed.train().scores, PROJECTS["forced"].train().scores)


def test_a_forced_split_outlives_its_column_and_is_reported():
    edited = editing.remove_column(PROJECTS["forced"], 1)
    assert edited.forced == PROJECTS["forced"].forced
    assert "forced_no_column" in [note.code for note in diagnose(edited.train())]


def test_removing_the_target_picks_another():
    edited = editing.remove_column(ARTICLE.with_settings(positive_class="No"), 3)
    assert (edited.target, edited.settings.positive_class) == ("Favorite color", None)


@pytest.mark.parametrize(("name", "code"), [(" ", "name_empty"), (" Age ", "name_taken")])
def test_a_column_needs_a_name_of_its_own(name, code):
    assert refusal(editing.rename_columns, ARTICLE, 0, [name], T).code == code


def test_a_new_empty_column_changes_no_number():
    assert np.array_equal(editing.add_column(ARTICLE, 1, T).train().scores, ARTICLE.train().scores)


def test_the_promised_table_is_within_the_work_limit():
    assert 100 * limits.work_of_round(20_000, 50, 1, limits.MAX_LEAVES) <= limits.MAX_WORK
    assert 100 * limits.work_of_round(20_000, 50, 3, 8) <= limits.MAX_WORK


@pytest.mark.parametrize(("method", "rounds"), [("xgboost", 20), ("forest", 10), ("adaboost", 6)])
def test_slower_methods_are_allowed_fewer_trees(monkeypatch, method, rounds):
    monkeypatch.setenv(limits.WORK_VARIABLE, str(20 * limits.work_of_round(6, 3, 1, 3)))
    project = ARTICLE.with_settings(
        method=method, max_leaf_nodes=3, n_estimators=100, learning_rate=0.1, decimals=None
    )
    assert refusal(project.train).details["limit"] == rounds


def test_the_environment_lowers_the_work_limit_and_the_refusal_says_what_fits(monkeypatch):
    monkeypatch.setenv(limits.WORK_VARIABLE, "1e6")
    error = refusal(example("overfit").train)
    assert error.code == "too_much_work"
    assert len(example("overfit").with_settings(n_estimators=error.details["limit"]).train().rounds) == 20
    monkeypatch.setenv(limits.WORK_VARIABLE, "1e30")
    assert limits.work_limit() == limits.MAX_WORK
    monkeypatch.setenv(limits.WORK_VARIABLE, "lots")
    assert refusal(limits.work_limit).code == "bad_work_limit"


def test_too_many_classes_or_leaves():
    names = Project(Table.of({"x": range(21), "y": [f"n{n}" for n in range(21)]}), "y", Settings())
    assert refusal(names.train).code == "too_many_classes"
    assert refusal(ARTICLE.with_settings(max_leaf_nodes=65).train).code == "too_many_leaves"


@pytest.mark.parametrize(("written", "rounds"), [("", [1, 2, 3, 6]), ("5，1–2", [1, 2, 5]), (" 6 ", [6])])
def test_rounds_as_people_write_them(written, rounds):
    assert pick_rounds(written, lesson_of("li-hang")) == rounds


def test_undoing_an_edit_keeps_settings_and_pins():
    session = session_with()
    pinned_runs(session).append("a run")
    session.edit(editing.remove_column(ARTICLE, 1))
    session.edit(session.project.with_target("Favorite color"))
    act(session, "set_unchecked", n_estimators=30, task="multiclass")
    assert pinned_runs(session) == ["a run"]
    session.table.undo()
    session.table.undo()
    assert (session.project, pinned_runs(session)) == (ARTICLE.with_settings(n_estimators=30), ["a run"])


@pytest.mark.parametrize("language", ["zh-Hant", "zh-Hans"])
def test_the_translated_article_gives_the_same_model(language):
    project = example(f"article-{language}")
    trace = project.train()
    assert np.array_equal(trace.scores, ARTICLE.train().scores)
    assert trace.ensemble.final_scores(project.new_values(trace.data)).tolist() == [[2.3]]


def test_a_stalled_model_is_not_told_to_add_trees():
    codes = [note.code for note in diagnose(ARTICLE.with_settings(base_prediction=0.0001).train())]
    assert "rounding_stalled" in codes and "start_outweighs" not in codes


def test_undo_is_bounded_and_redo_goes_forward_again():
    session = session_with()
    for age in range(MOST_UNDOS + 5):
        session.edit(editing.write_cells(session.project, 0, 1, [[str(age)]], T))
    for _ in range(MOST_UNDOS + 5):
        session.table.undo()
    assert frame_of(session.project.table)["Age"][0] == 4
    session.table.redo()
    assert frame_of(session.project.table)["Age"][0] == 5
