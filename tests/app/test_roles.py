import numpy as np
import pytest

from gbdt_app.project.roles import giveaway_notes, guess_target, identifier_columns
from gbdt_app.tables import Table, read_table


def left_out(table):
    return {note.details["column"]: note.code for note in identifier_columns(table, "y")}


@pytest.mark.parametrize(
    ("names", "target"),
    [
        ("a b c", "c"),
        ("Label a b", "Label"),
        ("target class b", "target"),
        ("類別 a", "類別"),
        ("y x1 x2", "y"),
        ("x y color", "color"),
    ],
)
def test_target(names, target):
    assert guess_target(Table.of({name: [1] for name in names.split()})) == target


@pytest.mark.parametrize(
    "name", ["id", "PassengerId", "Person ID", "row_id", "No.", "?编号", "編號", "用户ID"]
)
def test_a_unique_column_named_like_an_identifier(name):
    assert left_out(Table.of({name: [3, 1, 2], "x": [1, 2, 3], "y": [0, 1, 0]})) == {name: "identifier_named"}
    assert left_out(Table.of({name: [1, 1, 2], "x": [1, 2, 3], "y": [0, 1, 0]})) == {}


@pytest.mark.parametrize("name", ["x", "paid", "humid", "No. of rooms", "heat index", "Age"])
def test_other_unique_columns_stay(name):
    assert left_out(Table.of({name: [1, 2, 3], "b": [1, 1, 2], "y": [0, 1, 0]})) == {}


def test_an_unnamed_index_but_not_the_first_column_of_a_headerless_table():
    assert left_out(read_table(b",x,y\n0,5,a\n1,6,b\n2,5,a\n").table) == {"column 1": "identifier_index"}
    assert identifier_columns(read_table(b"0,5,a\n1,6,b\n2,5,a\n").table, "column 3") == ()


@pytest.mark.parametrize(("rows", "expected"), [(6, {}), (60, {"remark": "identifier_text"})])
def test_unique_text_needs_a_large_table(rows, expected):
    table = Table.of({"remark": [f"r{n}" for n in range(rows)], "x": range(rows), "y": range(rows)})
    assert left_out(table) == expected


def test_the_only_feature_stays():
    assert left_out(Table.of({"id": [1, 2, 3], "y": [0, 1, 0]})) == {}
    assert len(left_out(Table.of({"id": [1, 2, 3], "No": [1, 2, 3], "y": [0, 1, 0]}))) == 1


def test_columns_that_give_the_target_away():
    random = np.random.default_rng(0)
    price = random.normal(size=200)
    table = Table.of(
        {
            "price": price,
            "taxed": price * 1.05,
            "related": price + random.normal(size=200) / 3,
            "dear": np.where(price > 0, "yes", "no"),
            "shelf": np.where(price > 0, "top", "low"),
            "code": [f"c{n}" for n in range(200)],
        }
    )

    def flagged(table, target):
        features = [name for name in table.names if name != target]
        return [note.details["column"] for note in giveaway_notes(table, target, features)]

    assert flagged(table, "price") == ["taxed"]
    assert flagged(table, "dear") == ["price", "taxed", "shelf"]
    assert flagged(Table(table.frame.head(10)), "dear") == []
