"""The pages without a browser: quick enough to try them on every kind of project."""

import html
import itertools
import json
import math
import pickle
import re
from dataclasses import replace
from pathlib import Path

import pytest
from streamlit.testing.v1 import AppTest

from gbdt_app.lesson.outline import Place
from gbdt_app.locales import LANGUAGES, Translator, catalogue
from gbdt_app.project import costs, editing
from gbdt_app.project.examples import example
from gbdt_app.ui import edits, errands
from gbdt_app.ui.address import PAGES
from gbdt_app.ui.state import Visitor
from gbdt_app.ui.work import Work
from gbdt_engine import Settings
from gbdt_engine._settings import CHOICES, DEFAULTS
from tests.samples import ARTICLE, PROJECTS, lesson_of

# Each page and its views, with something that it says.
SAYS = {
    ("data", ""): "data.title",
    ("convergence", "predictions"): "convergence.title",
    ("convergence", "residuals"): "convergence.residuals",
    ("convergence", "loss"): "convergence.title",
    ("predict", "row"): "why_column.idea",
    ("playground", "challenges"): "challenge.intro",
    ("playground", "compare"): "compare.intro",
    ("practice", ""): "practice.kind.start",
    ("present", ""): "present.keys",
    ("share", "link"): "share.file_about",
    ("share", "embed"): "embed.snippet",
    ("share", "materials"): "material.pptx.about",
    ("share", "sheets"): "material.class_set.about",
    ("share", "code"): "material.workbook.about",
    ("share", "pictures"): "tree.description",
}


@pytest.fixture(autouse=True)
def nothing_is_waited_for(monkeypatch):
    """Work is done on the spot, but it must be able to travel to an errand's process and back."""

    def travelled(value):
        return pickle.loads(pickle.dumps(value))

    outcome_of = errands._outcome_of
    monkeypatch.setattr(costs, "INSTANT", math.inf)
    monkeypatch.setattr(errands, "_outcome_of", lambda work: travelled(outcome_of(travelled(work))))


def start(visitor):
    app = AppTest.from_file(str(Path(__file__).parents[2] / "streamlit_app.py"), default_timeout=60)
    app.session_state["visitor"] = visitor
    return app.run()


def text_of(app):
    assert not app.exception
    return "".join(element.proto.body for element in app.main.get("html"))


def delivery(app):
    assert not app.exception
    [stage] = app.main.get("bidi_component")
    return json.loads(stage.proto.json)


def fixed_words(t, key):
    """A message's longest stretch between arguments, as HTML."""
    return html.escape(max(re.split(r"{.*?}", catalogue(t.language)[key]), key=len))


KINDS = list(
    zip(["messy", "three-classes-xgboost", "pruned", "no-split", "forced"], itertools.cycle(LANGUAGES))
)


@pytest.mark.parametrize(("name", "language"), KINDS)
def test_the_first_delivery_holds_all_that_the_step_needs(name, language):
    visitor = Visitor(Translator(language), Work(PROJECTS[name], followed=2))
    app, lesson = start(visitor), lesson_of(name, language, followed=1)
    for place in map(lesson.outline.nearest, map(Place, lesson.step_kinds)):
        visitor.go(place)
        parts = delivery(app.run())["parts"]
        at = parts[f"at/{place.code}"]
        scene = parts[at["scene"]]
        step = scene["steps"][at["step"]]
        assert step["title"] == lesson.step(place).title
        chart = step["picture"]["chart"]
        assert all(
            parts[key] for key in ("cells/0", f"rows/{scene['rows']}/0", f"chart/{chart}", f"line/{chart}/1")
        )


def test_every_change_of_model_gets_a_name_that_the_browser_has_not_seen():
    visitor = Visitor(work=Work(example("li-hang")))
    app, names = start(visitor), []
    for base in (-1.0, -2.0, -1.0, -1.0):  # Python gives -1 and -2 the same hash
        visitor.change_settings(base_prediction=base)
        names.append(delivery(app.run())["model"])
    assert len(set(names[:3])) == 3
    assert names[3] == names[2]


@pytest.mark.parametrize(("name", "language"), KINDS)
def test_each_page_has_its_own_words_beside_the_sliders_and_changes_no_project(name, language):
    opened = {f"panel-{panel}": True for panel in ("more", "largest-bar", "totals", "reading", "gallery")}
    visitor = Visitor(Translator(language), Work(PROJECTS[name], followed=2), choices=opened)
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
        Visitor(work=Work(ARTICLE.with_settings(method=method)), choices={"panel-more": True})
    ).sidebar
    labels = {control.label for control in [*sidebar.number_input, *sidebar.selectbox]}
    missing = {name for name in DEFAULTS if Translator()(f"setting.{name}") not in labels}
    of_xgboost = {"reg_lambda", "gamma", "min_child_weight"}
    of_gradients = {"loss", "base_prediction", "residual_tol", "subsample", "max_delta_step", *of_xgboost}
    hidden = {
        "classic": {"max_features", *of_xgboost},
        "xgboost": {"max_features", "loss"},
        "adaboost": {"max_features", *of_gradients},
        "forest": {"learning_rate", *of_gradients},
    }
    assert missing == {"task", "positive_class", "alpha"} | hidden[method]
    assert len(sidebar.select_slider) == (2 if method == "forest" else 3)


def test_settings_that_a_method_refuses_are_set_aside_and_come_back():
    project = ARTICLE.with_settings(loss="exponential", subsample=0.5, decimals=3)
    app = start(current := Visitor(work=Work(project)))
    for method in ("adaboost", "forest", "xgboost"):
        app.sidebar.selectbox(key="method-en").set_value(method).run()
        assert (current.project.settings.method, current.project.settings.loss) == (method, None)
    app.sidebar.selectbox(key="method-en").set_value("classic").run()
    assert current.project == project


def test_adaboost_starts_at_a_rate_of_one_and_the_old_rate_comes_back():
    app = start(current := Visitor())
    app.sidebar.selectbox(key="method-en").set_value("adaboost").run()
    assert (current.project.settings.learning_rate, current.project.settings.decimals) == (1, 3)
    app.sidebar.selectbox(key="method-en").set_value("classic").run()
    assert current.project == ARTICLE


def test_adaboosts_extra_decimals_do_not_outlast_it():
    app = start(current := Visitor())
    for method, arithmetic in (("adaboost", "exact"), ("classic", "by_hand")):
        app.sidebar.selectbox(key="method-en").set_value(method).run()
        app.sidebar.segmented_control(key="arithmetic-en").set_value(arithmetic).run()
    assert current.project == ARTICLE


def test_by_hand_can_be_chosen_after_adaboost_on_a_large_table():
    app = start(current := Visitor(work=Work(PROJECTS["penguins"])))
    app.sidebar.selectbox(key="method-en").set_value("adaboost").run()
    app.sidebar.segmented_control(key="arithmetic-en").set_value("by_hand").run()
    assert current.project.settings.decimals == 5


def test_one_click_holds_rows_out_and_another_takes_them_back():
    app = start(current := Visitor(work=Work(PROJECTS["penguins"].with_settings(validation_fraction=0.0))))
    for is_on, share in ((True, 0.25), (False, 0)):
        app.sidebar.toggle(key="hold-out-en").set_value(is_on).run()
        assert current.project.settings.validation_fraction == share


def test_adaboost_on_a_number_is_refused_and_changes_nothing():
    app = start(current := Visitor(work=Work(example("weight"))))
    app.sidebar.selectbox(key="method-en").set_value("adaboost").run()
    assert "Use gradient boosting" in text_of(app) and current.project == example("weight")


@pytest.mark.parametrize(
    ("project", "cause"),
    [
        (editing.blank_project(Settings(), Translator()), "No row has a value"),
        (replace(ARTICLE, left_out=ARTICLE.features), "no column to learn from"),
        (ARTICLE.with_settings(n_estimators=5000), "The limit is 1,000"),
    ],
)
def test_every_page_names_the_cause_when_the_table_cannot_be_trained(project, cause):
    app = start(Visitor(work=Work(project), choices={"view-share": "materials"}))
    assert cause in text_of(app)
    for page in PAGES[1:]:
        assert cause in text_of(app.switch_page(f"pages/{page}.py").run())


def test_a_finished_set_leads_on_to_harder_ones():
    app = start(Visitor()).switch_page("pages/practice.py").run()
    for count, harder in ((5, "F after round 1"), (4, "2 of 6")):
        for number in range(1, count + 1):
            for label in ("Hint", "Show the answer", *["Next"] * (number < count)):
                next(each for each in app.main.button if each.label == label).click().run()
        app.button("harder").click().run()
        assert harder in text_of(app.button("next").click().run())
        app.button("back").click().run()


def test_a_change_of_page_keeps_the_model():
    visitor = Visitor()
    app, model = start(visitor), visitor.models.get(ARTICLE)
    app.switch_page("pages/convergence.py").run()
    assert model is visitor.models.get(ARTICLE) is not None


@pytest.mark.parametrize(
    ("view", "words"), [("importance", "“Age” leads with ≈60.1%"), ("confusion", "6 of 6 are right")]
)
def test_the_articles_other_convergence_views(view, words):
    app = start(Visitor(choices={"view-convergence": view}))
    assert words in text_of(app.switch_page("pages/convergence.py").run())


def visiting(**query):
    app = AppTest.from_file(str(Path(__file__).parents[2] / "streamlit_app.py"), default_timeout=60)
    app.query_params.update(query)
    assert not app.run().exception
    return app


def opened(**query):
    return visiting(**query).session_state["visitor"]


@pytest.mark.parametrize(
    ("query", "table"),
    [
        ({"lang": "zh-Hant"}, "article-zh-Hant"),
        ({"lang": "zh-Hans"}, "article-zh-Hans"),
        ({"lang": "zh-Hant", "step": "outputs-1-0-0"}, "article"),  # as release a7e3177 wrote it
        ({"lang": "zh-Hant", "example": "article"}, "article"),
    ],
)
def test_the_first_table_is_in_the_readers_language_unless_the_address_names_one(query, table):
    assert opened(**query).project == example(table)


def test_a_change_of_language_translates_only_the_untouched_opening_table():
    slower, edited = (
        Visitor(work=Work(ARTICLE.with_settings(learning_rate=0.5), origin="article")),
        Visitor(work=Work(PROJECTS["forced"], origin="article")),
    )
    slower.speak("zh-Hant")
    edited.speak("zh-Hant")
    assert slower.project == example("article-zh-Hant").with_settings(learning_rate=0.5)
    assert edited.project == PROJECTS["forced"]


@pytest.mark.parametrize("text", ["", "-1", "1e9", "0.00", "0.5.5", "9" * 5000, "²", "<b>"])
def test_a_damaged_view_in_an_address_is_ignored(text):
    visitor = opened(row=text, why=text, threshold=text, view=text)
    assert (visitor.work.followed, visitor.work.why, visitor.choices.get("threshold")) == (None, None, None)


def test_ones_own_table_stays_in_the_list_beside_the_examples():
    visitor = Visitor(work=Work(PROJECTS["messy"]))
    app = start(visitor).selectbox("example-en").set_value("xor").run()
    assert visitor.project == example("xor")
    app.selectbox("example-en").set_value(visitor.shelf[0].id).run()
    assert visitor.project == PROJECTS["messy"]


def test_a_refused_setting_is_named_by_its_label():
    app = start(Visitor(choices={"panel-more": True})).number_input("typed-max_depth-en").set_value(0).run()
    assert "Depth cap must be a whole number x with x ≥ 1, not “0”" in text_of(app)


def on_page(app, page):
    assert not app.switch_page(f"pages/{page}.py").run().exception
    return app.session_state["visitor"].work


def test_the_playground_lends_a_newcomer_a_pattern_until_they_leave():
    visitor = Visitor()
    app, opening = start(visitor), visitor.work
    pattern = on_page(app, "playground")
    assert pattern.origin == "pattern" and pattern.project.settings.validation_fraction > 0
    visitor.change_settings(n_estimators=3)
    visitor.speak("zh-Hant")
    assert on_page(app, "data") is opening and opening.origin == "article-zh-Hant"
    assert on_page(app, "playground") is pattern
    visitor.open_example("article-zh-Hant")
    assert on_page(app, "playground") is opening


def test_a_patterns_name_follows_the_language_until_it_is_renamed():
    visitor = Visitor()
    pattern = on_page(start(visitor), "playground")
    visitor.speak("zh-Hans")
    assert pattern.name == Translator("zh-Hans")(f"pattern.{pattern.recipe.name}")
    visitor.rename(pattern, "Week 3")
    visitor.speak("en")
    assert pattern.name == "Week 3"


@pytest.mark.parametrize(("name", "language"), KINDS)
def test_the_playground_pictures_the_visitors_own_table(name, language):
    visitor = Visitor(Translator(language), Work(PROJECTS[name]), choices={"hold": name == "messy"})
    app = start(visitor)
    assert on_page(app, "playground").project == PROJECTS[name]
    assert delivery(app)["view"] == "rounds" and delivery(app)["editing"] is None
    visitor.choices["view-playground"] = "methods"
    if len(on_page(app, "playground").project.table) < 20:
        assert fixed_words(visitor.t, "rivals.too_few") in text_of(app)
    else:
        assert delivery(app)["view"] == "rivals"


def test_a_hint_uses_no_try_and_the_share_is_not_the_start_score():
    app = start(Visitor()).switch_page("pages/practice.py").run()
    next(each for each in app.main.button if each.label == "Hint").click().run()
    app.main.text_input[0].input("2/3")
    next(each for each in app.main.button if each.label == "Check").click().run()
    assert fixed_words(Translator(), "verdict.share_not_score") in text_of(app)
    assert "Score: 0 of 0" in text_of(app)


def test_a_challenge_leaves_placed_points_pins_and_settings_alone():
    visitor = Visitor(choices={"view-playground": "compare"})
    app = start(visitor)
    pattern = on_page(app, "playground")
    app.button("pin").click().run()
    edits.apply_all(visitor, [{"do": "addPoint", "point": [0, 0, 1], "table": pattern.id, "serial": 1}])
    project = visitor.project
    assert fixed_words(visitor.t, "compare.other_table") in text_of(app.run())
    assert fixed_words(visitor.t, "compare.other_tables") in text_of(app.button("pin").click().run())

    visitor.choices["view-playground"] = "challenges"
    app.run().button("start-xor").click().run()
    assert (visitor.work.name, visitor.project.settings.max_leaf_nodes) == ("Challenge", 2)
    visitor.choices["view-playground"] = "surface"
    assert (on_page(app, "playground"), visitor.project, len(visitor.pins)) == (pattern, project, 2)

    app.pills("pattern-en").set_value("spiral").run()
    assert (visitor.project.settings, pattern.name) == (project.settings, "Edited: Moons")
    assert pattern in visitor.shelf and len(pattern.project.table) == 201

    visitor.choices["view-playground"] = "challenges"
    assert app.run().button("start-xor").label == "Go on"


def test_a_challenge_goes_on_with_the_settings_that_it_was_left_with():
    visitor = Visitor(choices={"view-playground": "challenges"})
    app = start(visitor)
    on_page(app, "playground")
    app.button("start-xor").click().run()
    visitor.change_settings(learning_rate=0.8)
    for view in ("compare", "challenges"):
        visitor.choices["view-playground"] = view
        app.run()
    app.button("start-xor").click().run()
    assert (visitor.work.origin, visitor.project.settings.learning_rate) == ("challenge", 0.8)
