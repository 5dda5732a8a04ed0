"""DataFrames as they come: each works, warns, or is refused by name."""

import datetime as dt

import numpy as np
import pandas as pd
import pytest

from gbdt_engine import InputError, Settings, fit

QUICK = Settings(n_estimators=10, learning_rate=0.5)
Y = ["no", "no", "no", "yes", "yes", "yes"]
HOURS = [1, 2, 3, 7, 8, 9]


def predicted(x, new):
    return fit(pd.DataFrame({"x": x, "y": Y}), "y", QUICK).predict(pd.DataFrame({"x": new})).tolist()


@pytest.mark.parametrize(
    "of",
    [
        lambda hours: pd.to_timedelta(hours, "h"),
        lambda hours: pd.Series([dt.timedelta(hours=each) for each in hours], dtype=object),
        lambda hours: [dt.time(each) for each in hours],
        lambda hours: pd.PeriodIndex([f"2024-{each}" for each in hours], freq="M"),
    ],
    ids=["timedelta64", "timedelta", "time", "period"],
)
def test_times_and_periods_are_ordered(of):
    assert predicted(of(HOURS), of([4, 6, 11])) == ["no", "yes", "yes"]


def test_a_time_may_be_text_but_not_a_bare_number():
    times = [dt.time(each) for each in HOURS]
    assert predicted(times, ["2:30", "08:15:00", None])[:2] == ["no", "yes"]
    for bad in (5, "5", "soon"):
        with pytest.raises(InputError, match="not a time: column='x', row=1"):
            predicted(times, [bad])


@pytest.mark.parametrize(
    ("known", "new"),
    [
        ([1, 2], ["2", "1"]),
        (["1", "2"], [2, 1]),
        (["1", "2"], [2.0, 1.0]),
        ([False, True], ["TRUE", "false"]),
    ],
)
def test_a_category_is_known_as_a_number_or_as_text(known, new):
    assert predicted(pd.Categorical(np.repeat(known, 3)), new) == ["yes", "no"]


def test_two_texts_are_never_one_category():
    assert predicted(["01"] * 3 + ["1"] * 3, ["1", "01"]) == ["yes", "no"]


@pytest.mark.parametrize("cells", [["1", "2", "?", "7", "8", "9"], [1, 2, "?", 7, 8, 9]])
def test_numbers_with_a_question_mark_are_numbers_with_a_blank(cells):
    frame = pd.DataFrame({"x": cells, "y": Y})
    with pytest.warns(UserWarning, match=r"column='x', blank=\['\?'\]") as told:
        model = fit(frame, "y", QUICK)
    assert told[0].filename == __file__
    assert model.predict(pd.DataFrame({"x": [1.5, 8.5]})).tolist() == ["no", "yes"]
    with pytest.warns(UserWarning, match="blank"):
        assert model.predict(frame).tolist() == Y
    assert frame["x"][2] == "?"


def test_numbers_with_another_word_stay_categories_with_a_warning():
    with pytest.warns(UserWarning, match=r"numbers read as categories: column='x', because_of='3\+'"):
        assert predicted(["1", "1", "2", "3+", "3+", "2"], ["3+"]) == ["yes"]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "x",
    [pd.Categorical(["1", "1", "1", "2", "2", "?"]), list("111222"), list("aaab?b"), [True] * 3 + [None] * 3],
)
def test_plain_categories_give_no_warning(x):
    assert predicted(x, x) == Y


@pytest.mark.parametrize("target", [("y", ""), "y"])
def test_multiindex_columns(target):
    frame = pd.DataFrame({("x", "low"): HOURS, ("x", "high"): HOURS, ("y", ""): Y})
    model = fit(frame, target, QUICK)
    assert model.predict(frame).tolist() == Y
    with pytest.raises(InputError, match="unknown column"):
        fit(frame, "x")
    with pytest.raises(InputError, match="missing column"):
        fit(pd.DataFrame({"x": HOURS, "y": Y}), "y", QUICK).predict(frame)


@pytest.mark.parametrize("y", [pd.Series(Y), np.array(Y), Y, pd.DataFrame({"y": Y})])
def test_fit_x_y_is_told_what_to_write(y):
    with pytest.raises(InputError, match=r"not a column name.*X\.assign\(target=y\)"):
        fit(pd.DataFrame({"x": HOURS}), y)


def test_a_polars_frame_is_told_what_to_write():
    polars = pytest.importorskip("polars")
    frame = polars.DataFrame({"x": HOURS, "y": Y})
    with pytest.raises(InputError, match=r"got='polars.DataFrame', write='frame.to_pandas\(\)'"):
        fit(frame, "y")
    assert fit(frame.to_pandas(), "y", QUICK).predict(frame.to_pandas()).tolist() == Y


def test_settings_must_be_settings():
    with pytest.raises(InputError, match="not settings"):
        fit(pd.DataFrame({"x": HOURS, "y": Y}), "y", {"learning_rate": 1})
