"""The pages without a browser: quick enough to try them on every kind of project."""

import itertools
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import pytest
from streamlit.delta_generator import DeltaGenerator
from streamlit.testing.v1 import AppTest

from gbdt_app.lesson import whys
from gbdt_app.lesson.outline import STAGES, Place
from gbdt_app.locales import LANGUAGES, Translator, catalogue
from gbdt_app.project import Project, editing
from gbdt_app.project.examples import example
from gbdt_app.ui import controls, downloads
from gbdt_app.ui.address import PAGES
from gbdt_app.ui.state import Visitor
from gbdt_engine import Settings
from tests.samples import ARTICLE, PROJECTS

PANELS = [key.removeprefix("panel.") for key in catalogue("en") if key.startswith("panel.")]
VIEWS = {
    "convergence": ["predictions", "residuals", "loss", "importance", "confusion"],
    "playground": ["surface", "compare"],
    "share": ["link", "materials", "pictures"],
}


def start(visitor):
    app = AppTest.from_file(str(Path(__file__).parents[2] / "streamlit_app.py"), default_timeout=60)
    app.session_state["visitor"] = visitor
    return app.run()


def text_of(app):
    assert not app.exception
    return "".join(element.proto.body for element in app.main.get("html"))


def counted(monkeypatch, owner, name):
    calls, original = [], getattr(owner, name)
    monkeypatch.setattr(owner, name, lambda *given: calls.append(name) or original(*given))
    return calls


@pytest.mark.parametrize(
    ("name", "language"),
    list(zip(["messy", "three-classes-xgboost", "pruned", "no-split", "forced"], itertools.cycle(LANGUAGES))),
)
def test_every_page_view_and_panel(name, language):
    opened = {f"panel-{panel}": True for panel in [*PANELS, "more"]}
    visitor = Visitor(Translator(language), PROJECTS[name], followed=2, choices=opened)
    app = start(visitor)
    for stage in STAGES:
        visitor.place = Place(stage)
        visitor.choices["panel-step"] = None
        closed = text_of(app.run())
        assert "lab-heading" in closed
        offered = [label for pills in app.pills for label in pills.options]
        for panel in (panel for panel in PANELS if catalogue(language)[f"panel.{panel}"] in offered):
            visitor.choices["panel-step"] = panel
            assert len(text_of(app.run())) > len(closed)
    for page in PAGES[1:]:
        for view in VIEWS.get(page, [""]):
            visitor.choices[f"view-{page}"] = view
            assert text_of(app.switch_page(f"pages/{page}.py").run())
    assert visitor.project == PROJECTS[name]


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


def test_next_never_refits_and_closed_panels_and_downloads_do_no_work(monkeypatch):
    fits = counted(monkeypatch, Project, "train")
    idle = [counted(monkeypatch, whys, name) for name in dir(whys) if name.startswith("why_")]
    idle.append(counted(monkeypatch, downloads, "export"))
    app = start(Visitor(choices={"view-share": "materials"}))
    for _ in range(11):
        app.button("next").click().run()
    assert "The whole model is a sum" in text_of(app)
    assert len(app.switch_page("pages/share.py").run().get("download_button")) == 5
    assert fits == ["train"] and idle == [[]] * 5


@pytest.mark.parametrize(("seconds_a_round", "has_bar"), [(0.001, False), (0.2, True)])
def test_only_a_slow_fit_shows_a_progress_bar(monkeypatch, seconds_a_round, has_bar):
    clock = itertools.count(step=seconds_a_round)
    monkeypatch.setattr(controls, "time", SimpleNamespace(monotonic=lambda: next(clock)))
    bars = counted(monkeypatch, DeltaGenerator, "progress")
    assert text_of(start(Visitor(project=example("li-hang"))))
    assert bool(bars) == has_bar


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
