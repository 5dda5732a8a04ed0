"""The public surface, and the input that it refuses."""

import dataclasses
import pickle
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest

import gbdt_engine
from gbdt_engine import InputError, Settings, fit
from gbdt_engine._inspect_pandas import prepare_frame
from gbdt_engine._training import train
from tests.engine.support import ARTICLE, VIEWER

QUICK = Settings(n_estimators=5, learning_rate=0.5)
TARGET = "Likes sci-fi"


def refusal_of(action, *arguments, **keywords):
    with pytest.raises(InputError) as caught:
        action(*arguments, **keywords)
    return caught.value


def test_nothing_else_is_public():
    def public(thing):
        return {name for name in dir(thing) if not name.startswith("_")}

    assert public(gbdt_engine) == set(gbdt_engine.__all__) == {"InputError", "Settings", "fit"}
    assert public(fit(ARTICLE, TARGET)) == {
        "classes",
        "predict",
        "predict_proba",
        "round_table",
        "contributions",
        "decision_function",
    }


def test_settings_are_frozen_and_keyword_only():
    with pytest.raises(dataclasses.FrozenInstanceError):
        QUICK.learning_rate = 1
    with pytest.raises(TypeError):
        Settings(0.1)


@pytest.mark.parametrize("rows", [0, 1, 4])
@pytest.mark.parametrize(
    ("y", "classes", "score_shape"),
    [(list("abab"), ("a", "b"), ()), (list("cabc"), ("a", "b", "c"), (3,)), ([1.5, 2, 3, 4], (), ())],
)
def test_shapes_are_scikit_learns(y, classes, score_shape, rows):
    frame = pd.DataFrame({"x": range(4), "text": list("ppqq"), "y": y})
    model, new = fit(frame, "y", QUICK), frame[:rows]
    assert model.classes == classes
    assert model.predict(new).shape == (rows,)
    assert model.decision_function(new).shape == (rows, *score_shape)
    if classes:
        assert model.predict_proba(new).shape == (rows, len(classes))
        assert model.predict_proba(new).sum(axis=1) == pytest.approx(np.ones(rows))
        assert model.predict(new).tolist() == y[:rows]


def test_new_rows_are_matched_by_column_name():
    model = fit(ARTICLE, TARGET, QUICK)
    rearranged = VIEWER.iloc[:, ::-1].assign(extra=1, Age="25").set_axis(["any index"])
    assert model.decision_function(rearranged) == model.decision_function(VIEWER)


def test_the_model_and_the_frame_do_not_affect_each_other():
    frame = ARTICLE.astype({"Age": float})
    model = fit(frame, TARGET, QUICK)
    before = model.decision_function(ARTICLE)
    pd.testing.assert_frame_equal(frame, ARTICLE.astype({"Age": float}))
    frame.loc[:, "Age"] = 0.0
    assert np.array_equal(model.decision_function(ARTICLE), before)


@pytest.mark.parametrize(
    "recast",
    [
        lambda frame: frame.convert_dtypes(),
        lambda frame: frame.astype(object),
        lambda frame: frame.astype({"Favorite color": "category", TARGET: "category", "Age": "uint8"}),
        lambda frame: frame.assign(Age=frame["Age"].map(Decimal)),
        lambda frame: frame.assign(**{"Likes popcorn": frame["Likes popcorn"] == "Yes"}),
        lambda frame: frame.set_axis([7] * 6),
    ],
    ids=["nullable", "object", "categorical", "decimal", "boolean", "repeated index"],
)
def test_dtypes_and_index_do_not_change_the_model(recast):
    frame, expected = recast(ARTICLE), fit(ARTICLE, TARGET, QUICK).decision_function(ARTICLE)
    assert np.array_equal(fit(frame, TARGET, QUICK).decision_function(frame), expected)


@pytest.mark.parametrize("dtype", ["Int64", "Float64", "object"])
def test_pandas_own_missing_value_is_a_blank(dtype):
    frame = pd.DataFrame({"x": pd.array([1, pd.NA, 2], dtype=dtype), "y": ["a", "b", "a"]})
    assert fit(frame, "y", QUICK).predict(pd.DataFrame({"x": [np.nan, 1]})).tolist() == ["b", "a"]


def test_a_model_and_an_error_survive_pickling():
    model, error = fit(ARTICLE, TARGET, QUICK), refusal_of(fit, ARTICLE, "nope")
    assert pickle.loads(pickle.dumps(model)).decision_function(VIEWER) == model.decision_function(VIEWER)
    assert str(pickle.loads(pickle.dumps(error))) == str(error)


def test_progress_is_reported_after_each_round():
    reported = []
    train(prepare_frame(ARTICLE, TARGET, QUICK), QUICK, on_round=reported.append)
    assert reported == [1, 2, 3, 4, 5]


@pytest.mark.parametrize(
    ("table", "settings", "code", "details"),
    [
        ({"x": [1, 2]}, {}, "unknown_column", {"column": "y", "columns": ["x"]}),
        ({"y": [0, 1]}, {}, "no_feature", {"column": "y"}),
        ({"x": [], "y": []}, {}, "no_rows", {"column": "y"}),
        ({"x": [1, 2], "y": [None, " "]}, {}, "no_rows", {"column": "y"}),
        ({"x": [1, np.inf], "y": [0, 1]}, {}, "not_finite", {"column": "x", "row": 2, "value": "inf"}),
        ({"x": [1, 2], "y": [-np.inf, 1]}, {}, "not_finite", {"column": "y", "row": 1, "value": "-inf"}),
        ({"x": [[1], [2]], "y": [0, 1]}, {}, "not_plain_values", {"column": "x"}),
        ({"x": [1, 2], "y": pd.to_datetime(["2024", "2025"])}, {}, "date_target", {"column": "y"}),
        (
            {"x": [1, 2, 3], "y": [0, 1, 1e101]},
            {},
            "target_too_large",
            {"column": "y", "row": 3, "value": "1e+101"},
        ),
        (
            {"x": [1, 2], "y": ["1", "b"]},
            {"task": "regression"},
            "not_a_number",
            {"column": "y", "row": 2, "value": "b"},
        ),
        (
            {"x": [1, 2, 3], "y": [0, 1, 2]},
            {"task": "binary"},
            "not_two_classes",
            {"column": "y", "count": 3},
        ),
        (
            {"x": [1, 2], "y": [0, 1]},
            {"positive_class": 2},
            "unknown_class",
            {"value": "2", "classes": ["0", "1"]},
        ),
        ({"x": [1, 2], "y": [0, 1]}, {"base_prediction": 1}, "start_not_a_probability", {"value": 1}),
        ({"x": [1, 2], "y": [0, 1]}, {"validation_fraction": 0.5}, "too_few_to_hold_out", {"rows": 2}),
    ],
)
def test_fit_refuses(table, settings, code, details):
    refusal = refusal_of(fit, pd.DataFrame(table), "y", Settings(**settings))
    assert (refusal.code, refusal.details) == (code, details)


def test_fit_refuses_what_is_no_table_of_distinct_columns():
    assert refusal_of(fit, [[1, 0]], "y").code == "not_a_frame"
    repeated = pd.DataFrame([[1, 2, 0]], columns=["x", "x", "y"])
    assert refusal_of(fit, repeated, "y").code == "repeated_column"


def test_early_stopping_needs_held_out_rows():
    assert refusal_of(Settings, n_iter_no_change=3).code == "early_stop_needs_held_out"


@pytest.mark.parametrize(
    ("new", "code"),
    [
        (VIEWER.to_numpy(), "not_a_frame"),
        (VIEWER.drop(columns="Age"), "missing_column"),
        (VIEWER.assign(Age="old"), "not_a_number"),
        (VIEWER.assign(Age=np.inf), "not_finite"),
        (VIEWER.assign(**{"Favorite color": [["Red"]]}), "not_plain_values"),
    ],
)
def test_predict_refuses(new, code):
    assert refusal_of(fit(ARTICLE, TARGET, QUICK).predict, new).code == code


def test_predict_refuses_text_for_a_date():
    model = fit(pd.DataFrame({"day": pd.to_datetime(["2024", "2025"]), "y": [0, 1]}), "y", QUICK)
    assert refusal_of(model.predict, pd.DataFrame({"day": ["soon"]})).code == "not_a_date"


def test_regression_has_no_probabilities():
    assert refusal_of(fit(ARTICLE, "Age", QUICK).predict_proba, ARTICLE).code == "no_probabilities"


def test_an_error_is_a_value_error_that_reads_well():
    refusal = refusal_of(fit, ARTICLE[:2], TARGET)
    assert isinstance(refusal, ValueError)
    assert str(refusal) == "one class: column='Likes sci-fi', value='Yes'"
