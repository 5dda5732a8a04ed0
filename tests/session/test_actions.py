"""Actions and requests, as a host sends them."""

import json

import pytest

from gbdt_app.lesson.outline import Place
from gbdt_app.locales import Translator
from gbdt_app.project import costs
from gbdt_app.project.examples import example
from gbdt_app.session import drop_pending, finish_pending
from gbdt_app.session.actions.practice import sheet_for
from gbdt_app.session.open_table import OpenTable
from gbdt_app.session.stage import Stage, current_lesson
from tests.samples import ARTICLE, PROJECTS
from tests.sessions import act, session_with

AGE_AT_MOST_20 = {"column": 1, "test": "at_most", "value": 20, "blank_is_yes": False}


@pytest.mark.parametrize(
    ("name", "value", "code"),
    [("n_estimators", 5000, "too_many_trees"), ("max_depth", 0, "setting_whole_number")],
)
def test_a_setting_that_would_take_the_model_away_is_refused(name, value, code):
    session = session_with()
    assert (act(session, "set", name=name, value=value), session.project) == ([code], ARTICLE)


def test_early_stopping_brings_held_out_rows_and_goes_with_them():
    session = session_with(OpenTable(PROJECTS["penguins"]))
    act(session, "set", name="n_iter_no_change", value=3)
    assert session.project.settings.validation_fraction == 0.2
    act(session, "set", name="validation_fraction", value=0.0)
    assert session.project == PROJECTS["penguins"]


def test_settings_that_a_method_refuses_are_set_aside_and_come_back():
    project = ARTICLE.with_settings(loss="exponential", subsample=0.5, decimals=3)
    session = session_with(OpenTable(project), choices={"last_decimals": 3})
    for method in ("adaboost", "forest", "xgboost"):
        act(session, "set", name="method", value=method)
        assert (session.project.settings.method, session.project.settings.loss) == (method, None)
    act(session, "set", name="method", value="classic")
    assert session.project == project


def test_adaboost_starts_at_a_rate_of_one_and_the_old_rate_comes_back():
    session = session_with(choices={"last_decimals": 1})
    act(session, "set", name="method", value="adaboost")
    assert (session.project.settings.learning_rate, session.project.settings.decimals) == (1, 3)
    act(session, "set", name="method", value="classic")
    assert session.project == ARTICLE


def test_a_change_of_language_translates_only_the_untouched_opening_table():
    slower, edited = (
        session_with(OpenTable(ARTICLE.with_settings(learning_rate=0.5), origin="article")),
        session_with(OpenTable(PROJECTS["forced"], origin="article")),
    )
    act(slower, "set_language", language="zh-Hant")
    act(edited, "set_language", language="zh-Hant")
    assert slower.project == example("article-zh-Hant").with_settings(learning_rate=0.5)
    assert edited.project == PROJECTS["forced"]


def test_a_forced_split_can_be_undone_removed_or_refused():
    session = session_with()
    session.go(Place("split"))
    assert act(session, "force", **AGE_AT_MOST_20 | {"value": 1}) == ["split_impossible"]
    act(session, "force", **AGE_AT_MOST_20)
    assert session.project == PROJECTS["forced"]
    act(session, "unforce")
    assert session.project == ARTICLE
    act(session, "edits", edits=[{"do": "undo", "table": session.table.id, "serial": 1}])
    assert session.project == PROJECTS["forced"]
    act(session, "remove_forced", places=[0])
    assert session.project == ARTICLE


@pytest.mark.parametrize("meanwhile", ["nothing", "slider", "cancel"])
def test_a_slow_action_waits_for_its_host(meanwhile, monkeypatch):
    session = session_with()
    session.go(Place("split"))
    monkeypatch.setattr(costs, "INSTANT", -1)
    act(session, "force", **AGE_AT_MOST_20)
    job = session.pending.job
    assert session.project == ARTICLE
    if meanwhile == "slider":
        act(session, "set", name="learning_rate", value=0.3)
    elif meanwhile == "cancel":
        drop_pending(session)
    finish_pending(session, job.work)
    assert (session.pending, len(session.project.forced)) == (None, int(meanwhile == "nothing"))


def test_advice_is_taken_by_its_name_and_only_where_it_is_offered():
    session = session_with(OpenTable(PROJECTS["overshoot"]))
    act(session, "remedy", name="cap_outputs")
    assert session.project == PROJECTS["overshoot"]
    session.go(Place("update", 2))
    act(session, "remedy", name="cap_outputs")
    assert session.project.settings.max_delta_step == 2
    act(session, "remedy", name="xgboost_defaults")
    assert (session.project.settings.method, session.project.settings.learning_rate) == ("xgboost", 0.3)


def test_the_stage_gives_a_first_picture_until_the_player_names_its_model():
    session = session_with()
    first = json.loads(json.dumps(Stage(session, current_lesson(session)).answer({})))
    request = {
        "model": first["model"],
        "keys": ["round/2/0"],
        "jumps": first["jumps"],
        "bookmark": {"step": "update-2"},
    }
    assert {"manifest", "round/1/0"} <= first["parts"].keys()
    stage = Stage(session, current_lesson(session))
    stage.note_place(request)
    assert stage.answer(request)["parts"].keys() == {"round/2/0", "rows/2/0/0"}
    act(session, "set", name="learning_rate", value=0.3)
    again = Stage(session, current_lesson(session)).answer(request)
    assert again["model"] != first["model"] and {"manifest", "round/2/0"} <= again["parts"].keys()
    assert not stage.accepts(request | {"action": {"do": "unforce"}})


def test_a_request_from_before_a_jump_does_not_move_the_reader_back():
    session = session_with()
    stage, request = (
        Stage(session, current_lesson(session)),
        {"jumps": session.jumps, "bookmark": {"step": "start"}},
    )
    act(session, "open_round", number=2, tree=0)
    stage.note_place(request)
    assert session.table.place == Place("residuals", 2)


def test_a_cell_of_the_new_row_is_read_as_the_table_spells_it():
    session = session_with(OpenTable(PROJECTS["messy"]))
    act(session, "set_new_cell", name="port", cell=" s ")
    assert act(session, "set_new_cell", name="day", cell="soon") == ["typed_date"]
    assert session.project.new_row == (("port", "S"),)


def on_page(session, page):
    act(session, "enter_page", page=page)
    return session.table


def test_the_playground_opens_on_a_pattern_until_the_reader_chooses_a_table():
    session = session_with()
    opening, pattern = session.table, on_page(session, "playground")
    assert pattern.origin == "pattern" and pattern.project.settings.validation_fraction > 0
    act(session, "set", name="n_estimators", value=3)
    act(session, "set_language", language="zh-Hant")
    assert on_page(session, "data") is opening and opening.origin == "article-zh-Hant"
    assert on_page(session, "playground") is pattern
    act(session, "open_example", name="article-zh-Hant")
    assert on_page(session, "playground") is opening


def test_a_patterns_name_follows_the_language_until_it_is_renamed():
    pattern = on_page(session := session_with(), "playground")
    act(session, "set_language", language="zh-Hans")
    assert pattern.name == Translator("zh-Hans")(f"pattern.{pattern.recipe.name}")
    act(session, "rename_table", id=pattern.id, name="Week 3")
    act(session, "set_language", language="en")
    assert pattern.name == "Week 3"


def test_a_challenge_goes_on_with_the_settings_that_it_was_left_with():
    session = session_with(choices={"view-playground": "challenges"})
    pattern = on_page(session, "playground")
    act(session, "start_challenge", name="xor")
    act(session, "set", name="learning_rate", value=0.8)
    act(session, "choose", name="view-playground", value="compare")
    assert on_page(session, "playground") is pattern
    act(session, "start_challenge", name="xor", resumes=True)
    assert (session.table.origin, session.project.settings.learning_rate) == ("challenge", 0.8)


def test_a_second_miss_closes_a_practice_question_and_a_right_answer_scores():
    session = session_with()
    for typed in ("41", "42"):
        act(session, "answer", level="first", index=0, typed=typed)
    act(session, "turn_problem", level="first", by=1)
    act(session, "answer", level="first", index=1, typed=sheet_for(session, "first").problems[1].answer_text)
    progress = session.scores.of(session.project, "first")
    assert (progress.index, [attempt.is_right for attempt in progress.closed]) == (1, [False, True])
