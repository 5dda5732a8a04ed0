"""Small inputs that go wrong in other tools."""

import numpy as np
import pandas as pd
import pytest

from gbdt_engine import InputError, Settings, fit
from gbdt_engine._data.frames import columns_of
from gbdt_engine._errors import Note
from tests.engine.support import leaves, notes, questions, scores_of, splits, train

OVERSHOOTING = {"x": [1] * 28 + [2, 2], "y": [0] * 29 + [1]}


def test_one_class_is_refused_with_the_column_and_its_value():
    with pytest.raises(InputError) as refusal:
        train({"x": [1, 2], "bought": ["no", "no"]})
    assert (refusal.value.code, refusal.value.details) == ("one_class", {"column": "bought", "value": "no"})


def test_a_constant_target_is_fine_in_regression():
    trace = train({"x": [1, 2, 3], "y": [7, 7, 7]}, task="regression", n_estimators=3)
    assert scores_of(trace, {"x": [0, 9]}) == [7, 7]


def test_an_overshooting_step_stays_finite_and_is_reported():
    trace = train(OVERSHOOTING, max_leaf_nodes=2, learning_rate=0.8, n_estimators=20)
    assert leaves(trace, 1)[29, 30] == pytest.approx(14.48, abs=0.005)
    assert leaves(trace, 2)[29, 30] == pytest.approx(-1855.2, abs=0.05)
    assert trace.training_losses[0] < trace.training_losses[1] < trace.training_losses[2]
    assert np.isfinite(trace.scores).all() and np.isfinite(trace.training_losses).all()
    assert notes(trace)["overshoot"] == Note("overshoot", warning=True, round=1)


@pytest.mark.parametrize("remedy", [{"learning_rate": 0.1}, {"learning_rate": 0.8, "max_delta_step": 1}])
def test_the_offered_remedies_cure_the_overshoot(remedy):
    trace = train(OVERSHOOTING, max_leaf_nodes=2, n_estimators=20, **remedy)
    assert (np.diff(trace.training_losses) < 0).all()
    assert "overshoot" not in notes(trace)


def test_numbers_that_float32_cannot_tell_apart():
    table = {"x": range(20240101, 20240105), "y": range(4)}
    assert scores_of(train(table, n_estimators=1, learning_rate=1), table) == [0, 1, 2, 3]


def test_the_threshold_separates_small_numbers():
    assert questions(train({"x": [0.001, 0.002], "y": [0, 1]}, n_estimators=1)) == ["x ≤ 0.0015"]


def test_a_row_on_the_threshold_answers_yes_in_prediction_and_path():
    frame = pd.DataFrame({"x": range(10), "y": [0] * 5 + [1] * 5})
    model = fit(frame, "y", Settings(n_estimators=1))
    trace, new = train(frame, n_estimators=1), pd.DataFrame({"x": [4.5, np.nextafter(4.5, 5)]})
    tree = trace.rounds[0][0]
    yes, _ = tree.children(0)
    assert questions(trace) == ["x ≤ 4.5"]
    assert tree.reaches(yes, trace.data.encode(columns_of(new))).tolist() == [True, False]
    assert model.predict(new).tolist() == [0, 1]


def test_xor_is_learned_through_a_split_that_gains_nothing():
    frame = pd.DataFrame({"a": [0, 0, 1, 1], "b": [0, 1, 0, 1], "y": [0, 1, 1, 0]})
    model = fit(frame, "y", Settings(max_leaf_nodes=4, n_estimators=1))
    assert splits(train(frame, n_estimators=1))[0].gain == 0
    assert model.predict(frame).tolist() == [0, 1, 1, 0]


def test_any_labels_work_and_blank_ones_are_left_out_and_counted():
    frame = pd.DataFrame({"x": range(6), "y": [1, 1, None, 2, 2, 3]})
    model = fit(frame, "y", Settings(task="multiclass", n_estimators=20))
    assert model.classes == (1, 2, 3)
    assert model.predict(frame.dropna()).tolist() == [1, 1, 2, 2, 3]
    trace = train(frame, task="multiclass", n_estimators=1)
    assert trace.data.row_numbers.tolist() == [1, 2, 4, 5, 6]
    assert notes(trace)["blank_target"].details == {"count": 1, "column": "y"}


def test_one_small_step_does_not_outweigh_the_start():
    frame = pd.DataFrame({"x": range(20), "y": [0] * 15 + [1] * 5})
    model = fit(frame, "y", Settings(n_estimators=1, max_leaf_nodes=2, learning_rate=0.1))
    assert model.predict(frame).tolist() == [0] * 20
    assert notes(train(frame, n_estimators=1, max_leaf_nodes=2))["start_outweighs"].details == {
        "label": "y = 0",
        "count": 1,
    }


@pytest.mark.parametrize("name", ['size 6"', "A & B", "a<b", "C:\\", "$x$", "特徵四"])
def test_names_are_kept_as_typed(name):
    frame = pd.DataFrame({name: [name, "other"], "y": [name, "other"]})
    model = fit(frame, "y", Settings(n_estimators=1))
    assert questions(train(frame, n_estimators=1)) == [f"{name} = {name}"]
    assert model.predict(frame).tolist() == [name, "other"]
