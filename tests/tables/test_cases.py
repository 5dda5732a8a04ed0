"""Kinds of file that teaching data really comes in, each from its bytes to its model."""

from datetime import datetime, timedelta

import pytest

from gbdt_app.project import editing
from gbdt_app.project.opening import column_notes, new_rows_from, project_from_reading
from gbdt_app.project.targets import likely_targets
from gbdt_app.tables import ReadOptions, read_table
from gbdt_app.tables.notation.times import read_time, time_text
from gbdt_engine import Settings
from tests.frames import frame_of
from tests.samples import lesson_of


def opened(text):
    return project_from_reading(read_table(text.encode()), Settings(n_estimators=20, learning_rate=0.5))


def column(*cells):
    reading = read_table(("x\ty\n" + "".join(f"{cell}\t{n}\n" for n, cell in enumerate(cells))).encode())
    return frame_of(reading.table)["x"].tolist(), {note.code for note in reading.table.typed.notes}


def first_question(project):
    lesson = lesson_of(project)
    return lesson.rules.condition(lesson.trace.rounds[0][0].splits[0].question)


@pytest.mark.parametrize(
    "years",
    [
        (1941, 1946, 1953, 1991),
        (1941, 1946),
        (1998, 2003),
        (2024, 2035),
        (1925, 1940, 1970, 1999),
    ],
)
def test_two_digit_years_are_one_plausible_span(years):
    days, notes = column(*(f"12-Mar-{year % 100:02}" for year in years))
    assert (days, notes) == ([datetime(year, 3, 12) for year in years], {"short_year"})


@pytest.mark.parametrize(
    "header",
    [
        "ripe\tlength\tnote\nd\tc\ts\nclass\t\tmeta\n",
        "ripe\tlength\tnote\nno yes\tcontinuous\tstring\nclass\t\tignore\n",
        "cD#ripe\tC#length\tmS#note\n",
    ],
)
def test_oranges_headers(header):
    project = opened(header + "no\t1.5\tp\nyes\t2.5\tq\nyes\t3.1\tr\nno\t1.2\ts\n")
    assert (len(project.table), project.target, project.features) == (4, "ripe", ("length",))
    assert project.dataset().classes == ("no", "yes")


def test_rows_of_single_letters_are_not_oranges_header():
    assert len(opened("cap,stem\nc,d\nc,m\nd,s\nc,m\n").table) == 4


def test_arff():
    project = opened(
        "% A study\n@RELATION study\n\n@attribute 'hours a day' REAL\n@attribute place string\n"
        "@attribute grade {1,2,3}\n@DATA\n1,'home, alone',1\n% unsure\n?,'Bo\\'s',2\n5,\"the library\",3\n"
    )
    assert project.table.names == ("hours a day", "place", "grade")
    assert frame_of(project.table)["place"].tolist() == ["home, alone", "Bo's", "the library"]
    assert (project.dataset().classes, frame_of(project.table)["hours a day"].count()) == (("1", "2", "3"), 2)


@pytest.mark.parametrize(
    ("name", "left_out", "note"),
    [
        *(
            (name, True, "identifier_index")
            for name in ("row.names", "rownames", "...1", "Obs", "Unnamed: 0")
        ),
        ("day", False, "counts_rows"),
    ],
)
def test_row_labels_are_left_out_and_other_counters_are_noted(name, left_out, note):
    project = opened(f"{name},dose,effect\n1,3.5,1.1\n2,1.5,2\n3,4.5,3.2\n4,2.5,7.9\n")
    assert (name in project.left_out, [each.code for each in column_notes(project)]) == (left_out, [note])


def test_genotypes_keep_their_case_and_the_reader_can_choose_either_way():
    project = opened("genotype,colour\nAA,purple\nAa,Purple\naa,white\nAa,purple\naa,white\nAA,purple\n")
    assert frame_of(project.table).nunique().tolist() == [3, 2]
    assert first_question(project) == "genotype = aa"
    swapped = editing.read_column_as(editing.read_column_as(project, 0, match_case=False), 1, match_case=True)
    assert frame_of(swapped.table).nunique().tolist() == [1, 3]


@pytest.mark.parametrize(
    ("cells", "count"),
    [
        ("yes Yes YES no", 2),
        ("Y y n N", 2),
        ("m M f", 2),
        ("mW MW kW", 3),
        ("AaBb aabb", 2),
        ("iPhone IPHONE", 1),
    ],
)
def test_where_case_tells_values_apart(cells, count):
    assert len(set(column(*cells.split())[0])) == count


def test_clock_times_are_ordered():
    project = opened("start,late\n7:30,no\n7:45,no\n8:05,no\n8:40,yes\n9:10,yes\n10:15,yes\n")
    trace, new = project.train(), new_rows_from(b"start\n7:35\n9:30\n", "", project, ReadOptions(), None)
    yes = trace.probabilities(trace.ensemble.final_scores(trace.data.encode(new.table.for_engine())))[:, 1]
    assert ((yes > 0.5).tolist(), first_question(project)) == ([False, True], "start ≤ 8:22")


@pytest.mark.parametrize(
    ("cells", "minutes"),
    [
        (["7:30 PM", "12:15 am", "9 a.m.", "下午3:00"], [1170, 15, 540, 900]),
        (["1h 30m", "45 min", "2 hours"], [90, 45, 120]),
        (["59:30", "1:02:30"], [59.5, 62.5]),
        (["18:30", "21:00", "1:02:30"], [18.5, 21, 62.5]),
        (["3:45", "4:10", "3:59:30"], [225, 250, 239.5]),
        (["17:45", "18:10", "7:30:30"], [1065, 1090, 450.5]),
        (["45 min", "38:30"], [45, 38.5]),
        (["7:30   pm", "1h\u2003 30m"], [1170, 90]),
        (["3:45.0", "4:30"], [3.75, 4.5]),
        (["1 days 02:00:00", "26:30:00", "-0:05:00"], [1560, 1590, -5]),
    ],
)
def test_times_and_durations_as_people_write_them(cells, minutes):
    assert column(*cells)[0] == [timedelta(minutes=each) for each in minutes]


@pytest.mark.parametrize("seconds", [0, 59, 60, 27_000.5, 90_000, -300, 0.001])
def test_a_time_reads_back_as_it_is_printed(seconds):
    assert read_time(time_text(seconds)) == seconds


def test_times_as_the_target_are_classes():
    assert opened("x,shift\n1,7:30\n2,9:00\n3,7:30\n").dataset().classes == ("7:30", "9:00")


def test_an_accountants_dash_is_zero():
    assert column(" $-   ", "$1.50", "- €", "$ -")[0] == [0, 1.5, 0, 0]


def test_long_codes_are_kept_apart():
    codes = [f"900719925474099200{last}" for last in range(1, 5)]
    assert column(*codes) == (codes, {"long_codes"})
    told = read_table("\n".join(["code", *codes]).encode(), options=ReadOptions(kinds=(("code", "number"),)))
    assert "long_numbers" in [note.code for note in told.notes if note.warning]


def test_the_guessed_target_can_be_fitted():
    project = opened(
        "".join(f'{15 + n / 2}  {4 + n % 3 * 2}  {2000 + 37 * n}\t"model {n}"\n' for n in range(24))
    )
    assert (frame_of(project.table).shape, project.target, project.dataset().task.name) == (
        (24, 4),
        "column 1",
        "regression",
    )


def test_likely_targets_come_first_and_the_likeliest_is_the_guess():
    project = opened(
        "PassengerId,Survived,Age,Port\n"
        + "".join(f"{n},{n % 2},{n * 7},{'SC'[n % 3 > 0]}\n" for n in range(9))
    )
    assert (likely_targets(project.table), project.target) == (["Survived", "Port", "Age"], "Survived")


@pytest.mark.parametrize("space", ["\t", "   ", "\u2003", " \t "])
def test_any_white_space_in_an_amount_is_a_space(space):
    cells = [f'" NT${space}-   "', f'"NT${space}1,200.50"', f'"(NT${space}8)"', f'"5{space}NTD"']
    assert frame_of(opened("\n".join(["rebate,y", *(f"{cell},{n}" for n, cell in enumerate(cells))])).table)[
        "rebate"
    ].tolist() == [0, 1200.5, -8, 5]


def test_numbers_lined_up_with_spaces_are_not_split_at_their_one_tab():
    power = [90.0 + n if n != 25 else "?" for n in range(30)]
    lines = (
        f'{15 + n / 2}   {4 + n % 3}   {power[n]:<8} {2000 + 37 * n}.  1\t"model {n} mk {n}"'
        for n in range(30)
    )
    frame = frame_of(opened("\n".join(lines)).table)
    assert (frame.shape, frame["column 3"].isna().sum()) == ((30, 6), 1)


def test_a_tab_separated_file_may_group_its_thousands_with_spaces():
    assert frame_of(opened("amount\tpaid\n1 200\ty\n3 400\tn\n").table)["amount"].tolist() == [1200, 3400]


@pytest.mark.parametrize("mark", ["\u2028", "\u2029", "\x85"])
@pytest.mark.parametrize("end", ["\r\n", "\r"])
def test_only_a_line_end_ends_a_row(mark, end):
    text = f'age,bought,comment\n20,y,ok\n21,n,"good{mark}fast"\n22,y,good{mark}fast\n23,n,ok'
    table = opened(text.replace("\n", end)).table
    assert (len(table), table) == (4, opened(text).table)


def test_a_column_that_mixes_two_ways_of_writing_times_says_how_it_was_read():
    assert column("18:10", "1:02:10")[1] == {"time_in_minutes"}
    assert column("7:30", "7:45:10")[1] == {"time_in_hours"}
    assert column("7:30", "7:45")[1] == set()
