"""Small invented files with the quirks of the tables that courses hand out."""

import pytest

from gbdt_app.project.opening import project_from
from gbdt_app.tables import read_table
from gbdt_engine import Settings
from tests.frames import frame_of


def opened(text, target=None, encoding="utf-8"):
    return project_from(read_table(text.encode(encoding)).table, Settings(), target)


def kinds(project):
    return [project.table.kind(name) for name in project.table.names]


def blanks(project):
    return frame_of(project.table).isna().sum().tolist()


def test_measurements_with_na():
    project = opened("bird,wing,sex\nTit,6.1,male\nWren,NA,NA\nJay,18,female\nTit,6.4,male\n", "bird")
    assert (kinds(project), blanks(project)) == (["category", "number", "category"], [0, 1, 1])
    assert project.dataset().classes == ("Jay", "Tit", "Wren")


def test_a_passenger_list():
    tickets = ["B/2 771", "40112", "40112", "QX 93", "40871", "55210"]
    rows = [f'{n},{n % 2},"Doe, Mr. ""{n}""",{20 + n if n > 1 else ""},{t}' for n, t in enumerate(tickets)]
    project = opened("\r\n".join(["PassengerId,Survived,Name,Age,Ticket", *rows]), "Survived")
    assert project.left_out == ("PassengerId", "Name")
    assert (kinds(project)[3:], blanks(project)[3:]) == (["number", "category"], [2, 0])


def test_words_beside_an_unnamed_index():
    project = opened(",Walk,Sky\n0,No,Grey\n1,Yes,Clear\n2,Yes,Grey\n", "Walk")
    assert (len(project.table), project.features) == (3, ("Sky",))


def test_gbk_with_a_stray_mark_before_the_identifier():
    project = opened("?编号,果皮,甜度,好吃\n1,光滑,0.712,是\n2,粗糙,0.305,是\n3,光滑,0.118,否\n", None, "gbk")
    assert (project.target, project.features) == ("好吃", ("果皮", "甜度"))
    assert project.dataset().classes == ("否", "是")


def test_big5_with_one_chinese_character_thousands_and_empty_rows():
    text = 'Year,Sales,Costs\n71年,"120,400","80,250"\n72年,"131,075","90,500"\n,,\n,,\n'
    assert text.encode("big5").decode("gb18030") != text
    frame = frame_of(opened(text, "Sales", "big5").table)
    assert frame.to_numpy().tolist() == [["71年", 120_400, 80_250], ["72年", 131_075, 90_500]]


@pytest.mark.parametrize(("task", "classes"), [(None, ()), ("multiclass", (4, 5, 7))])
def test_semicolons_with_decimal_points_and_a_graded_target(task, classes):
    project = opened('"total sugar";"density";"grade"\n2.5;0.998;4\n1.75;1.002;5\n3;0.991;7\n')
    assert frame_of(project.table)["density"].tolist() == [0.998, 1.002, 0.991]
    assert project.with_settings(task=task).dataset().classes == classes


def test_no_header_and_question_marks():
    project = opened("500123,4,1,2\n500871,7,?,4\n501002,2,3,2\n")
    assert (len(project.table), project.target, blanks(project)) == (3, "column 4", [0, 0, 1, 0])
    assert project.dataset().classes == (2, 4)


def test_none_as_a_class_and_readings_with_a_slash():
    project = opened("Person ID,Pressure,Illness\n1,118/76,None\n2,131/85,Asthma\n3,118/76,None\n")
    assert (project.features, kinds(project)[1]) == (("Pressure",), "category")
    assert frame_of(project.table)["Illness"].tolist() == ["None", "Asthma", "None"]
