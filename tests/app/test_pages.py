"""The pages without a browser: quick enough to try them on every kind of project."""

import html
import itertools
import re
from dataclasses import replace
from pathlib import Path

import pytest
import streamlit as st
from streamlit.testing.v1 import AppTest

from gbdt_app.lesson import whys
from gbdt_app.lesson.blocks import Grid, Text
from gbdt_app.lesson.outline import Place
from gbdt_app.locales import LANGUAGES, Translator, catalogue
from gbdt_app.project import editing
from gbdt_app.project.examples import example
from gbdt_app.render.markup import step_heading_html
from gbdt_app.ui import controls
from gbdt_app.ui.address import PAGES
from gbdt_app.ui.state import Visitor
from gbdt_engine import Settings
from gbdt_engine._settings import CHOICES, DEFAULTS
from tests.samples import ARTICLE, PROJECTS, flat, lesson_of

# Each page and its views, with something that it says.
SAYS = {
    ("data", ""): "data.how_to_edit",
    ("convergence", "predictions"): "convergence.title",
    ("convergence", "residuals"): "convergence.residuals",
    ("convergence", "loss"): "model.loss",
    ("predict", ""): "predict.title",
    ("playground", "surface"): "playground.legend",
    ("playground", "compare"): "compare.intro",
    ("practice", ""): "practice.kind.start",
    ("present", ""): "present.keys",
    ("share", "link"): "share.file_about",
    ("share", "materials"): "material.workbook.about",
    ("share", "pictures"): "tree.description",
}


def start(visitor):
    app = AppTest.from_file(str(Path(__file__).parents[2] / "streamlit_app.py"), default_timeout=60)
    app.session_state["visitor"] = visitor
    return app.run()


def text_of(app):
    assert not app.exception
    return "".join(element.proto.body for element in app.main.get("html"))


def fixed_words(t, key):
    """A message's longest stretch between arguments, as HTML."""
    return html.escape(max(re.split(r"{.*?}", catalogue(t.language)[key]), key=len))


KINDS = list(
    zip(["messy", "three-classes-xgboost", "pruned", "no-split", "forced"], itertools.cycle(LANGUAGES))
)


@pytest.mark.parametrize(("name", "language"), KINDS)
def test_each_step_and_each_panel_shows_what_the_lesson_made(name, language):
    visitor = Visitor(Translator(language), PROJECTS[name], followed=2)
    app, lesson = start(visitor), lesson_of(name, language, followed=1)
    for place in map(lesson.outline.nearest, map(Place, lesson.stages)):
        visitor.place, visitor.choices["panel-step"] = place, None
        closed = text_of(app.run())
        assert step_heading_html(lesson.step(place), lesson.t("sentence_separator")) in closed
        for panel, label in whys.offered(lesson, place).items():
            assert label in app.pills[0].options
            visitor.choices["panel-step"] = panel
            blocks = whys.VIEWS[panel].build(lesson, place, whys.Choices())
            opened = text_of(app.run())
            said = [html.escape(block.text) for block in flat(blocks, Text)]
            said += [f">{html.escape(max(grid.headers, key=len))}</th>" for grid in flat(blocks, Grid)]
            assert len(opened) > len(closed) and all(words in opened for words in said)


@pytest.mark.parametrize(("name", "language"), KINDS)
def test_each_page_has_its_own_words_beside_the_sliders_and_changes_no_project(name, language):
    opened = {
        f"panel-{panel}": True for panel in ("more", "totals", "new_rows", "columns", "gallery", "held")
    }
    visitor = Visitor(Translator(language), PROJECTS[name], followed=2, choices=opened)
    app = start(visitor)
    for (page, view), key in SAYS.items():
        visitor.choices[f"view-{page}"] = view
        assert fixed_words(visitor.t, key) in text_of(app.switch_page(f"pages/{page}.py").run()), (page, view)
        assert len(app.sidebar.select_slider) == 3
    assert {page for page, _ in SAYS} == set(PAGES[1:])
    assert visitor.project == PROJECTS[name]


@pytest.mark.parametrize("method", CHOICES["method"])
def test_the_sidebar_has_a_control_for_every_setting_that_applies(method):
    sidebar = start(
        Visitor(project=ARTICLE.with_settings(method=method), choices={"panel-more": True})
    ).sidebar
    labels = {control.label for control in [*sidebar.number_input, *sidebar.selectbox]}
    missing = {name for name in DEFAULTS if Translator()(f"setting.{name}") not in labels}
    of_xgboost = {"reg_lambda", "gamma", "min_child_weight"}
    assert missing == {"task", "positive_class"} | (of_xgboost if method == "classic" else set())


@pytest.mark.parametrize(
    ("project", "cause"),
    [
        (editing.blank_project(Settings(), Translator()), "No row has a value"),
        (replace(ARTICLE, left_out=ARTICLE.features), "no column to learn from"),
        (ARTICLE.with_settings(n_estimators=5000), "The limit is 1,000"),
    ],
)
def test_every_page_names_the_cause_when_the_table_cannot_be_trained(project, cause):
    app = start(Visitor(project=project, choices={"view-share": "materials"}))
    assert cause in text_of(app)
    for page in PAGES[1:]:
        assert cause in text_of(app.switch_page(f"pages/{page}.py").run())


def test_next_keeps_the_model_and_no_file_is_made_before_its_click():
    visitor = Visitor(choices={"view-share": "materials"})
    app, model = start(visitor), visitor.model(ARTICLE)
    for _ in range(11):
        app.button("next").click().run()
    assert "The whole model is a sum" in text_of(app)
    buttons = app.switch_page("pages/share.py").run().get("download_button")
    assert [(bool(each.proto.deferred_file_id), each.proto.url) for each in buttons] == [(True, "")] * 5
    assert visitor.model(ARTICLE) is model


class Interrupted(Visitor):
    """Its page stops halfway through a fit."""

    def model(self, project, on_round):
        on_round(3)
        st.stop()


@pytest.mark.parametrize(("patience", "bars"), [(3600, []), (0, [50])])
def test_only_a_slow_fit_shows_a_progress_bar(monkeypatch, patience, bars):
    monkeypatch.setattr(controls, "PROGRESS_AFTER_SECONDS", patience)
    assert [bar.value for bar in start(Interrupted(project=example("li-hang"))).get("progress")] == bars


@pytest.mark.parametrize(
    ("view", "words"), [("importance", "“Age” leads with ≈60.1%"), ("confusion", "6 of 6 are right")]
)
def test_the_articles_other_convergence_views(view, words):
    app = start(Visitor(choices={"view-convergence": view}))
    assert words in text_of(app.switch_page("pages/convergence.py").run())


def test_a_stale_step_picker_does_not_cancel_next():
    visitor = Visitor(place=Place("residuals", 2))
    app = start(visitor)
    app.selectbox("round-en").set_value(1)
    app.button("next").click().run()
    assert visitor.place == Place("split", 2)


def test_ones_own_table_stays_in_the_list_beside_the_examples():
    visitor = Visitor(project=PROJECTS["messy"])
    app = start(visitor).selectbox("example-en").set_value("xor").run()
    assert visitor.project == example("xor")
    app.selectbox("example-en").set_value("").run()
    assert visitor.project == PROJECTS["messy"]


def test_a_refused_setting_is_named_by_its_label():
    app = start(Visitor(choices={"panel-more": True})).number_input("typed-max_depth-en").set_value(0).run()
    assert "Depth cap must be a whole number x with x ≥ 1, not “0”" in text_of(app)


def test_the_remedy_for_an_overshoot_is_one_click():
    visitor = Visitor(project=PROJECTS["overshoot"], place=Place("update", 2))
    app = start(visitor)
    assert "the Newton step overshot" in text_of(app)
    assert "overshot" not in text_of(app.button("remedy-cap_outputs").click().run())
    assert visitor.project.settings.max_delta_step == 2
