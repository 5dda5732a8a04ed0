from dataclasses import replace

import numpy as np
import pytest

from gbdt_app.hosts.streamlit.pages.predict import about_row
from gbdt_app.locales import LANGUAGES
from gbdt_app.project import Project, editing
from gbdt_app.session.actions.tables import copied_row
from gbdt_app.session.open_table import OpenTable
from gbdt_app.session.stage import current_lesson
from gbdt_app.tables import Column, Table
from gbdt_engine import Settings
from tests.samples import ARTICLE, PROJECTS
from tests.sessions import act, session_with

COLUMNS = {
    "point": ("1,234.5", "2.25", "3"),
    "comma": ("1.234,5", "2,25", "3"),
    "whole": ("1", "2", "3"),
    "share": ("45%", "12%", "80%"),
    "price": ("$1,200", "$35", "$8.50"),
    "weight": ("3 kg", "4.5 kg", "7 kg"),
    "day first": ("25/12/2023", "01/02/2024", "03/02/2024 08:15:30"),
    "month first": ("12/25/2023", "01/02/2024", "03/02/2024"),
    "iso": ("2023-12-25", "", "2024-02-03"),
    "clock": ("7:30", "8:15", "9:00"),
    "lap": ("3:45.2", "3:46", ""),
    "port": ("Cork", "", "Nice"),
}


def session_of(*names, language="en"):
    columns = [Column(name, COLUMNS[name], "number" if name == "weight" else None) for name in names]
    table = Table.read([*columns, Column("y", ("1.5", "", "7"))])
    return session_with(OpenTable(Project(table, "y", Settings(n_estimators=2))), language)


@pytest.mark.parametrize(
    ("name", "text", "cell"),
    [
        ("point", " 1,500 ", 1500),
        ("point", "−２.５", -2.5),
        ("point", "0", 0),
        ("comma", "1,500", 1.5),
        ("comma", "1.500", 1500),
        ("whole", "2,5", 2.5),
        ("whole", "2,500", 2500),
        ("share", "30%", 0.3),
        ("share", "30", 0.3),
        ("share", "0.3", 0.3),
        ("price", "$2,000", 2000),
        ("price", "20", 20),
        ("weight", "5.5 KG", 5.5),
        ("weight", "5", 5),
        ("day first", "03/04/2024", "2024-04-03T00:00:00"),
        ("day first", "3/4/24 7:05", "2024-04-03T07:05:00"),
        ("day first", "2024-03-04", "2024-03-04T00:00:00"),
        ("month first", "03/04/2024", "2024-03-04T00:00:00"),
        ("iso", "25/12/2024", "2024-12-25T00:00:00"),
        ("iso", "2024年3月4日", "2024-03-04T00:00:00"),
        ("clock", "7:45", 27_900),
        ("lap", "3:50", 230),
        ("port", " ｃork", "Cork"),
        ("port", "Oslo", "Oslo"),
        *((name, text, None) for name in ("point", "iso", "clock", "port") for text in ("", "  ", "N/A")),
    ],
)
def test_text_is_read_as_the_table_reads_that_column(name, text, cell):
    session = session_of(name)
    assert act(session, "set_new_cell", name=name, cell=text) == []
    assert session.project.new_row == ((name, cell),) and session.project.new_cells() == {name: cell}


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize(
    ("name", "text"),
    [
        *(("point", text) for text in ("many", "1O", "5 kg", "2,5", "inf", "1e999")),
        ("comma", "2.5"),
        ("price", "€5"),
        ("weight", "5 lb"),
        ("day first", "12/25/2024"),
        ("day first", "2024-02-30"),
        ("iso", "03/04/2024"),
        ("clock", "noonish"),
    ],
)
def test_text_that_cannot_be_read_is_refused_by_name_and_changes_nothing(name, text, language):
    session = session_of(name, language=language)
    before = session.project
    assert act(session, "set_new_cell", name=name, cell=text) == [f"typed_{before.table.kind(name)}"]
    said = session.t.explain(session.messages[0])
    assert name in said and text in said and session.project is before


def test_a_column_that_has_gone_is_refused():
    assert act(session_of("point"), "set_new_cell", name="gone", cell="1") == ["unknown_column"]


@pytest.mark.parametrize(
    "project",
    [
        *(PROJECTS[name] for name in ("article", "messy", "timed", "forest-messy", "adaboost-three-classes")),
        session_of(*COLUMNS).project,
    ],
)
def test_a_copied_row_gets_the_prediction_that_it_has_on_the_stage(project):
    session = session_with(OpenTable(project))
    trace = current_lesson(session).trace
    for index, number in enumerate(trace.data.row_numbers.tolist()):
        assert act(session, "copy_row", row=number) == [] and copied_row(session) == number
        new = current_lesson(session).new_row
        np.testing.assert_array_equal(new.values[:, 0], trace.data.values[:, index])
        np.testing.assert_array_equal(new.scores(len(trace.rounds)), trace.scores[-1][index])


def test_the_copied_row_is_named_only_while_the_cells_are_its_own():
    session = session_with(OpenTable(ARTICLE))
    assert copied_row(session) is None
    act(session, "copy_row", row=6)
    act(session, "set_new_cell", name="Age", cell="15")
    assert copied_row(session) is None
    act(session, "set_new_cell", name="Age", cell="14")
    assert copied_row(session) == 6
    session.edit(editing.splice_rows(session.project, 0, 1, 0))
    assert copied_row(session) is None


@pytest.mark.parametrize("row", [0, -1, 7])
def test_a_row_that_the_table_lacks_is_refused(row):
    session = session_with(OpenTable(ARTICLE))
    assert act(session, "copy_row", row=row) == ["no_row_to_copy"] and session.project is ARTICLE


def test_the_sentence_gives_the_true_target_and_whether_the_row_was_trained_on():
    lesson = current_lesson(session_of("point"))
    assert about_row(lesson, 3).endswith("row 3, where the true “y” is 7. The model trained on this row.")
    assert "no value for “y”" in about_row(lesson, 2)

    messy = PROJECTS["messy"]
    project = replace(messy, settings=Settings(n_estimators=1, subsample=0.5, validation_fraction=0.2))
    lesson = current_lesson(session_with(OpenTable(project)))
    said = [about_row(lesson, number) for number in range(1, 81)]
    assert ["held out" in each for each in said] == lesson.trace.held_out.tolist()
    assert [sum(words in each for each in said) for words in ("model trained", "no tree drew")] == [32, 32]
