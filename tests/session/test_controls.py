"""The settings as the sidebar and the stage show them, and what their controls do."""

import pytest

from gbdt_app.project.examples import example
from gbdt_app.session.controls import controls_view
from gbdt_app.session.open_table import OpenTable
from gbdt_engine._settings import DEFAULTS
from tests.samples import ARTICLE, PROJECTS
from tests.sessions import act, session_with

OF_XGBOOST = {"reg_lambda", "gamma", "min_child_weight"}
OF_GRADIENTS = {"loss", "base_prediction", "residual_tol", "subsample", "max_delta_step", *OF_XGBOOST}


def controls(session):
    return {control["name"]: control for control in controls_view(session)["controls"]}


def use(session, **values):
    """Returns the refusal beside the last control, if it has one."""
    for name, value in values.items():
        assert act(session, "use_control", name=name, value=value) == []
    return controls(session)[name].get("refusal")


@pytest.mark.parametrize(
    ("method", "hidden"),
    [
        ("classic", {"max_features", "criterion", *OF_XGBOOST}),
        ("xgboost", {"max_features", "criterion", "loss"}),
        ("adaboost", {"max_features", *OF_GRADIENTS}),
        ("forest", {"learning_rate", "criterion", *OF_GRADIENTS}),
    ],
)
def test_every_setting_that_applies_has_one_control(method, hidden):
    session = session_with(OpenTable(ARTICLE.with_settings(method=method)))
    names = [control["name"] for control in controls_view(session)["controls"]]
    assert DEFAULTS.keys() - names == {"task", "positive_class", "alpha"} | hidden
    assert len(set(names)) == len(names)


def test_held_out_stands_beside_the_three_sliders_and_settings_have_libraries_names():
    shown = controls(session_with(OpenTable(ARTICLE.with_settings(method="xgboost"))))
    sliders = [name for name, control in shown.items() if control["kind"] == "slider"]
    assert sliders == ["learning_rate", "max_leaf_nodes", "n_estimators", "validation_fraction"]
    assert [shown[name]["code"] for name in ("min_child_weight", "base_prediction")] == [
        "min_child_weight",
        "base_score",
    ]


@pytest.mark.parametrize(
    ("name", "typed", "value"),
    [
        ("learning_rate", "0,123", 0.123),
        ("learning_rate", " ０．４ ", 0.4),
        ("n_estimators", "1,000", 1000),
        ("validation_fraction", "25%", 0.25),
        ("max_depth", "", None),
    ],
)
def test_a_value_can_be_typed_as_people_write_it(name, typed, value):
    session = session_with(OpenTable(ARTICLE.with_settings(max_depth=2)))
    assert not use(session, **{name: typed})
    assert controls(session)[name]["value"] == value and value in controls(session)[name].get("stops", [None])


@pytest.mark.parametrize(
    ("name", "typed", "said"),
    [
        ("max_depth", "0", "Depth cap must be a whole number x with x ≥ 1, not “0”"),
        ("max_leaf_nodes", "2.5", "not “2.5”"),
        ("learning_rate", "fast", "not “fast”"),
        ("n_estimators", "5000", "The limit is 1,000"),
        ("method", "adaboost", "Use gradient boosting"),
    ],
)
def test_a_refusal_stands_beside_its_control_and_changes_nothing(name, typed, said):
    session = session_with(OpenTable(example("weight")))
    assert said in use(session, **{name: typed}) and session.project == example("weight")
    use(session, subsample="0.9")
    assert not controls(session)[name].get("refusal")


def test_adaboosts_extra_decimals_do_not_outlast_it():
    use(session := session_with(), method="adaboost", arithmetic="exact")
    use(session, method="classic", arithmetic="by_hand")
    assert session.project == ARTICLE


def test_by_hand_can_be_chosen_after_adaboost_on_a_large_table():
    use(session := session_with(OpenTable(PROJECTS["penguins"])), method="adaboost", arithmetic="by_hand")
    assert session.project.settings.decimals == 5


def test_ones_own_table_stays_in_the_list_beside_the_examples():
    use(session := session_with(OpenTable(PROJECTS["messy"])), example="xor")
    assert session.project == example("xor")
    use(session, example=controls(session)["example"]["options"][0][0])
    assert session.project == PROJECTS["messy"]
