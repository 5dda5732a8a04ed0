import csv
import io
import re
import zipfile
from html import unescape
from urllib.parse import parse_qsl, urlsplit

import pytest

from gbdt_app import progress
from gbdt_app.exports import check_export, export
from gbdt_app.exports.request import ExportRequest
from gbdt_app.lesson.practice import choosing
from gbdt_app.locales import Translator
from gbdt_app.project import storage
from gbdt_engine import InputError
from tests.exports.sheet_solver import plain, solve
from tests.samples import ARTICLE, PROJECTS, awkward


def class_set(project, language="en", **options):
    with zipfile.ZipFile(
        io.BytesIO(export("class_set", ExportRequest(project, Translator(language), **options)))
    ) as zipped:
        files = {name: zipped.read(name).decode("utf-8-sig") for name in zipped.namelist()}
    return files, list(csv.reader(io.StringIO(files["marks.csv"])))[1:]


def slow(name):
    return pytest.param(name, marks=pytest.mark.slow)


OTHERS = [
    "weight",
    "penguins",
    "messy",
    "xgboost-classification",
    "three-classes-xgboost",
    "li-hang-adaboost",
]
OTHERS += ["adaboost-least-error", "adaboost-least-error-three-classes"]
OTHERS += ["adaboost-penguins", "forest", "forest-numbers", "forest-three-classes"]


@pytest.mark.parametrize("name", ["article", *map(slow, OTHERS)])
def test_each_sheet_can_be_solved_from_its_printed_table_and_gives_its_key(name):
    files, marks = class_set(PROJECTS[name], students=6)
    assert len({tuple(line[2:]) for line in marks}) == 6
    for number, _, *answers in marks:
        key = [*map(plain, re.findall(r'verdict">(.*?)</p>', files[f"keys/{number}.html"]))]
        assert key == answers
        for solved, answer in zip(solve(files[f"sheets/{number}.html"]), key, strict=True):
            half_a_digit = 0.5000001 * 10.0 ** -len(answer.partition(".")[2])
            assert solved == (
                answer if answer.endswith("?") else pytest.approx(float(answer), abs=half_a_digit)
            )


def test_a_sheet_prints_its_table_and_no_figure_of_the_fit():
    files, _ = class_set(ARTICLE, students=3)
    for page in (files["sheets/1.html"], files["all-sheets.html"]):
        assert "data-figure" not in page and "<svg" not in page and "Answer key" not in page
    assert files["all-sheets.html"].count("<table") == 3


@pytest.mark.parametrize("name", ["article", *map(slow, OTHERS)])
def test_the_worksheet_can_be_solved_from_its_printed_table_and_prints_no_answer(name):
    asked, key = (
        export("worksheet", ExportRequest(PROJECTS[name], Translator())).decode().split('class="answer-key"')
    )
    answers = [*map(plain, re.findall(r'verdict">(.*?)</p>', key))]
    for solved, answer in zip(solve(asked), answers, strict=True):
        if answer.endswith("?"):
            assert solved == answer
        else:
            assert solved == pytest.approx(float(answer), abs=0.5000001 * 10.0 ** -len(answer.split(".")[1]))
            assert answer not in plain(asked.split("<section", 1)[1])


def test_a_worksheet_without_the_first_round_begins_at_the_second():
    asked = export("worksheet", ExportRequest(ARTICLE, Translator(), None, "2")).decode()
    assert "F after round 1" in asked and "Round 2" in asked and "start score F₀ for" not in asked


def test_an_adaboost_sheet_defines_the_first_weights_and_z():
    page = plain(class_set(PROJECTS["li-hang-adaboost"], students=1)[0]["sheets/1.html"])
    assert re.search(r"starts with the weight w = 1 ÷ \d", page) and "Z, the sum of these products" in page


def test_a_sheet_keeps_adaboosts_criterion():
    page = plain(class_set(PROJECTS["adaboost-least-error"], students=1)[0]["sheets/1.html"])
    assert "leaves the least weight wrong" in page and "Gini" not in page


def test_one_seed_gives_one_file_and_progress_is_told():
    told = []
    with progress.listening(told.append):
        made = [
            export("class_set", ExportRequest(ARTICLE, Translator(), seed=n, students=2)) for n in (1, 1, -2)
        ]
    assert made[0] == made[1] != made[2] and told == [0.5, 1] * 3


def test_names_label_the_sheets_and_stay_text():
    files, marks = class_set(awkward("<b>&"), "zh-Hant", names="王 小明\n\n../<i>x\r\n=1+1\n", students=4)
    sheets = [name for name in files if name.startswith("sheets/")]
    assert sheets == ["sheets/1-王-小明.html", "sheets/2-i-x.html", "sheets/3-1-1.html", "sheets/4.html"]
    assert [line[1] for line in marks] == ["王 小明", "../<i>x", "'=1+1", ""]
    assert "../&lt;i&gt;x" in files[sheets[1]] and "<b>&" not in files["all-sheets.html"]


@pytest.mark.parametrize("name", ["article", "penguins", "timed"])
def test_a_keys_link_opens_its_own_table_which_is_like_the_projects(name):
    project = PROJECTS[name]
    files, [[*_, last]] = class_set(project, students=1, address="https://example.org/gbdt/")
    link = urlsplit(unescape(re.search(r'<a href="(.*?)"', files["keys/1.html"])[1]))
    own = storage.from_query(dict(parse_qsl(link.query)))
    assert (link.netloc, link.path, own.target) == ("example.org", "/gbdt/", project.target)
    assert 7 <= len(own.table) <= 9 and len(own.features) == min(4, len(project.features))
    assert all(own.table.kind(column) == project.table.kind(column) for column in own.features)
    trace = own.train()
    assert abs(trace.predictions(len(trace.rounds)) - float(last)).min() <= 0.0005


@pytest.mark.parametrize(
    ("options", "code"),
    [
        ({"students": 501}, "bad_student_count"),
        ({"students": 0}, "bad_student_count"),
        ({"names": "a\n" * 501}, "bad_student_count"),
        ({"students": 1, "names": "a\nb"}, "more_names_than_students"),
        ({"address": "javascript:alert(1)"}, "bad_address"),
    ],
)
def test_refusals_come_before_the_work(options, code):
    with pytest.raises(InputError) as raised:
        check_export("class_set", ExportRequest(ARTICLE, Translator(), **options))
    assert raised.value.code == code


def test_a_table_with_nothing_to_ask_is_refused(monkeypatch):
    monkeypatch.setattr(choosing, "_PATIENCE", 5)
    with pytest.raises(InputError, match="no sheet"):
        class_set(PROJECTS["no-split"], students=1)
