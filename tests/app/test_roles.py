import numpy as np
import pytest

from gbdt_app.project import editing, storage
from gbdt_app.project.opening import column_notes, project_from
from gbdt_app.project.roles import giveaway_notes, identifier_columns
from gbdt_app.project.targets import guess_target
from gbdt_app.tables import Table, read_table
from gbdt_engine import Settings
from tests.frames import frame_of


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
    "name",
    [
        "id",
        "PassengerId",
        "Person ID",
        "row_id",
        "No.",
        "?编号",
        "編號",
        "用户ID",
        "EmployeeNumber",
        "emp_no",
        "工號",
    ],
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


@pytest.mark.parametrize(("rows", "expected"), [(5, {}), (6, {"remark": "identifier_text"})])
def test_text_that_never_repeats_is_left_out_from_six_rows(rows, expected):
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
    assert flagged(Table.of(frame_of(table).head(10)), "dear") == []


def table_named(header):
    """A name ending in ? holds yes or no, one in $ a few words, and any other fractions."""
    kinds = {"?": ["yes", "no"] * 6, "$": ["a", "b", "c"] * 4}
    numbers = [n * 7 % 12 + 0.5 for n in range(12)]
    return Table.of({name.rstrip("?$"): kinds.get(name[-1], numbers) for name in header.split(",")})


@pytest.mark.parametrize(
    ("header", "target"),
    [
        ("diagnosis?,radius,texture", "diagnosis"),
        ("default?,student?,balance,income", "default"),
        ("Make$,Price,Mileage,Automatic?", "Price"),
        ("carat,cut$,Price (USD),x,z", "Price (USD)"),
        ("Year,Selling_Price,Owner$", "Selling_Price"),
        ("Age,Attrition?,MonthlyIncome,YearsAtCompany", "Attrition"),
        ("survived?,class$,fare,alone?", "survived"),
        ("年齡,是否違約?,收入", "是否違約"),
        ("Sales,Income,Price,US?", "Sales"),
        ("class$,hours,passed?", "passed"),
        ("class?,cap$,habitat$", "class"),
        ("ApplicantIncome,Credit_History?,Loan_Status?", "Loan_Status"),
        ("Hungry?,Price$,WillWait?", "WillWait"),
        ("age,unit price,returned?", "returned"),
        ("price,age,Purchased?", "Purchased"),
        ("passenger class$,display size,delay", "delay"),
    ],
)
def test_a_column_named_like_an_outcome_beats_the_last(header, target):
    assert guess_target(table_named(header)) == target


@pytest.mark.parametrize(
    "last",
    [
        {"ID": range(6)},
        {"Remarks": ["checked", None] * 3},
        {"Remarks": ["late", "ill", None, None, None, None]},
        {"year": [2024] * 6},
        {"comment": list("abcdef")},
        {"mass": [1e200 * n for n in range(6)]},
    ],
)
def test_the_guess_is_never_an_identifier_or_a_column_that_cannot_be_fitted(last):
    assert guess_target(Table.of({"height": [1.5, 2] * 3, "fruited": ["y", "n"] * 3} | last)) == "fruited"


def test_an_identifier_that_was_the_target_does_not_become_a_feature():
    table = Table.of({"days": [3, 5, 2], "dose": [1.5, 2.5, 1], "ID": [1, 2, 3]})
    assert project_from(table, Settings(), "ID").with_target("dose").features == ("days",)
    assert project_from(table, Settings(), "days").with_target("dose").features == ("days",)


def test_email_addresses_are_left_out_even_if_they_repeat_and_are_noted_if_used():
    table = Table.of(
        {"contact": ["a@example.org", "b@example.org"] * 2, "x": [1, 2, 4, 8], "y": [0, 1, 0, 1]}
    )
    project = project_from(table, Settings())
    assert [note.code for note in column_notes(project)] == ["identifier_email"]
    assert [note.code for note in column_notes(editing.set_role(project, 0, "input"))] == ["identifier_used"]


def test_amounts_with_a_unit_come_back_once_they_are_read_as_numbers():
    table = read_table(
        ("mass,b,y\n" + "".join(f"{n}.5 kg,{n % 3},{n % 2}\n" for n in range(6))).encode()
    ).table
    project = project_from(table, Settings())
    assert (project.left_out, editing.read_column_as(project, 0, kind="number").left_out) == (("mass",), ())


@pytest.mark.parametrize(
    "labels",
    [
        "fire,not fire",
        "Fraud,Non-Fraud",
        "disease,no_disease",
        "happy,unhappy",
        "loan paid,loan not paid",
        "Diabetic,NonDiabetic",
        "及格,不及格",
        "有病,無病",
        "違約,未違約",
    ],
)
def test_of_a_class_and_its_negation_the_class_is_positive(labels):
    positive, negative = labels.split(",")
    table = Table.of({"x": [1, 2], "y": [positive, negative]})
    opened = project_from(table, Settings())
    typed = editing.write_cells(
        project_from(Table.of({"x": [1], "y": [positive]}), Settings()), 1, 0, [["2", negative]], None
    )
    for project in (opened, opened.with_target("x").with_target("y"), typed):
        assert project.dataset().classes == (negative, positive)


def test_a_saved_project_keeps_the_positive_class_and_the_times_that_it_had():
    saved = b"""{"format": "gbdt-lab", "version": 2, "target": "y", "table": [
        {"name": "t", "kind": "time", "values": [65400, 3730], "typed": ["18:10", null]},
        {"name": "y", "kind": "category", "values": ["fire", "not fire"]}]}"""
    edited = editing.splice_rows(storage.from_file(saved), 2, 0, 1)
    assert edited.dataset().classes == ("fire", "not fire")
    assert edited.dataset().values.tolist() == [[65400, 3730]]
