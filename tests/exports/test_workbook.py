"""LibreOffice, given the formulas without their cached values, must arrive at the engine's numbers."""

import io
import re
import shutil
import subprocess
import zipfile
from dataclasses import replace
from datetime import datetime, timedelta
from functools import cache

import numpy as np
import openpyxl
import pytest

from gbdt_app.exports import export
from gbdt_app.exports.request import ExportRequest
from gbdt_app.exports.workbook import plan as workbook_plan
from gbdt_app.lesson.maths.printing import letters
from gbdt_app.locales import LANGUAGES, Translator
from gbdt_app.project import Project, limits
from gbdt_app.project.examples import example
from gbdt_app.tables.table import Table
from gbdt_engine import InputError, Settings
from gbdt_engine._forced import ForcedSplit
from tests.samples import lesson_of

EN = Translator()
AWKWARD = [
    "red",
    "Red",
    "r*",
    "r?d",
    "=1+1",
    '6" & <b>',
    "<r>&</r>",
    "1",
    "01",
    "{=A1}",
    "特徵\n四",
    "_x0041_",
]


def mixed(target, **settings):
    """Blanks, dates and categories in every task."""
    random = np.random.RandomState(3)
    number, day, color = random.normal(size=36).round(2), random.permutation(36), random.randint(4, size=36)
    signal = (number + day / 18 + (color == 1) + random.normal(size=36) / 2).round(2)
    targets = {
        "binary": np.where(signal > 1.2, "yes", "YES"),
        "multiclass": np.array(["a", "A", "=b"])[np.digitize(signal, [0.7, 1.8])],
        "regression": signal * 10,
    }
    columns = {
        "number": [None if at % 7 == 0 else cell for at, cell in enumerate(number.tolist())],
        "day": [datetime(1900, 1, 1) + timedelta(hours=102 * int(n)) if n % 9 else None for n in day],
        "color": [["red", "Red", "r*", None][code] for code in color],
        "y": [None if at == 5 else cell for at, cell in enumerate(targets[target].tolist())],
    }
    settings = {"learning_rate": 0.5, "max_leaf_nodes": 5, "n_estimators": 3} | settings
    return Project(Table.of(columns), "y", Settings(**settings), new_row=(("number", None), ("color", "RED")))


def one_leaf_each(cells, name="x", **changes):
    table = Table.of({name: cells, "y": [float(at * at) for at in range(len(cells))]})
    return replace(Project(table, "y", Settings(max_leaf_nodes=len(cells), n_estimators=1)), **changes)


def deepest_tree():
    questions = [
        ForcedSplit(1, None, "n" * at, "x", "at_most", at + 1 / 3) for at in range(limits.MAX_LEAVES - 1)
    ]
    return one_leaf_each([*range(limits.MAX_LEAVES - 1), None], forced=tuple(questions))


SAMPLED = {"subsample": 0.7, "validation_fraction": 0.25, "max_delta_step": 0.9}
XGBOOST = {"method": "xgboost", "reg_lambda": 1.5, "gamma": 0.2}
ROBUST = ("absolute_error", "quantile", "huber")
TASKS = ("binary", "multiclass", "regression")
CASES = {
    **{name: example(name) for name in ("article", "weight", "li-hang", "xgboost-classification")},
    **{task: mixed(task) for task in TASKS},
    **{f"{task}-sampled": mixed(task, **SAMPLED) for task in TASKS},
    **{f"{task}-xgboost": mixed(task, **XGBOOST, base_prediction=0.3) for task in TASKS},
    **{f"{task}-by-hand": mixed(task, decimals=1) for task in TASKS},
    **{loss: mixed("regression", loss=loss, alpha=0.7) for loss in ROBUST},
    **{f"{loss}-sampled": mixed("regression", loss=loss, decimals=2, **SAMPLED) for loss in ROBUST},
    "exponential": mixed("binary", loss="exponential"),
    "exponential-by-hand": mixed("binary", loss="exponential", decimals=2, base_prediction=0.3),
    "li-hang-adaboost": example("li-hang-adaboost"),
    "adaboost": mixed("multiclass", method="adaboost", validation_fraction=0.25),
    "adaboost-by-hand": mixed("binary", method="adaboost", decimals=3, max_leaf_nodes=3),
    "adaboost-perfect": example("xor").with_settings(method="adaboost", n_estimators=1),
    "stalled": example("article").with_settings(learning_rate=5, n_estimators=4),
    "no-splits": example("xgboost-regression").with_settings(gamma=1000),
    "overshoot": Project(
        Table.of({"x": [1] * 28 + [2, 2], "y": [0] * 29 + [1]}),
        "y",
        Settings(learning_rate=0.8, n_estimators=3),
    ),
    "awkward": one_leaf_each([*AWKWARD, None], name="=SUM(A1)"),
    "line-breaks": one_leaf_each(["a\r\nb", "a\nb", "a\rb"]),
    "close-numbers": one_leaf_each([0.3, 0.1 + 0.2, 1e15 + 1, 1e15 + 2, -5.0, None]),
    "deepest": deepest_tree(),
}
NEW_RATES = {"weight": 0.11, "binary": 0.49, "multiclass": 0.49, "regression": 0.49}


def xlsx_file(project, trace, t, rounds):
    return export("workbook", ExportRequest(project, t, trace, ",".join(map(str, rounds))))


@cache
def built(name, language="en", rounds=None):
    trace = CASES[name].train()
    return xlsx_file(CASES[name], trace, Translator(language), rounds or range(1, len(trace.rounds) + 1))


def first_and_last(name):
    return built(name, rounds=(1, CASES[name].settings.n_estimators))


def without_cached_values(data, rate=None):
    output = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as source, zipfile.ZipFile(output, "w") as target:
        for name in source.namelist():
            part = re.sub(rb"</f><v>[^<]*</v>", b"</f>", source.read(name))
            if rate and name.endswith("/sheet1.xml"):
                part = re.sub(rb'(<c r="B5"[^>]*><v>)[^<]*', rb"\g<1>%r" % rate, part)
            target.writestr(name, part)
    return output.getvalue()


def opened(data, values=True):
    return openpyxl.load_workbook(io.BytesIO(data), data_only=values)


def cells_of(book):
    return {(sheet.title, cell.coordinate): cell for sheet in book for row in sheet for cell in row}


def words_of(sheet):
    return " ".join(str(value) for row in sheet.values for value in row)


def figures(sheet, heading, outputs):
    """The numbers under a heading of the rows' table, which is the last table of a round's sheet."""
    key = f"loss.probabilities.workbook.{heading}" if heading == "p_after" else f"workbook.column.{heading}"
    words = {EN(key), Translator(overrides=("of_gradient",))(key)}
    header = [cell for row in sheet for cell in row if cell.value in words][-1]
    below = sheet.iter_rows(
        header.row + 1, None, header.column, header.column + outputs - 1, values_only=True
    )
    return np.array([row for row in below if isinstance(row[0], int | float)], dtype=float)


def assert_round_is_the_engines(book, project, number):
    trace, sheet = project.train(), book[EN("workbook.sheet.round", number=number)]
    values = np.hstack([trace.data.values, project.new_values(trace.data)])
    scores = list(trace.ensemble.staged_scores(values))[number]
    expected = {
        "residual": trace.residuals(number - 1),
        "output": trace.ensemble.round_outputs(number, values),
    }
    if (weights := trace.weights[number]) is not None:
        np.testing.assert_allclose(figures(sheet, "weight_after", 1)[:, 0], weights, rtol=1e-9)
        expected = {}
    expected |= {"after": scores} | (
        {"p_after": trace.scoring.predictions(scores)} if trace.data.classes else {}
    )
    for heading, numbers in expected.items():
        np.testing.assert_allclose(figures(sheet, heading, scores.shape[1]), numbers, rtol=1e-9, atol=1e-12)


@pytest.fixture(scope="module")
def recalculated(tmp_path_factory):
    if not (soffice := shutil.which("soffice")):
        pytest.skip("needs LibreOffice Calc, with soffice on the PATH: apt install libreoffice-calc")
    folder = tmp_path_factory.mktemp("workbooks")
    files = {name: without_cached_values(built(name)) for name in CASES}
    files |= {
        f"{name}-rate": without_cached_values(first_and_last(name), rate) for name, rate in NEW_RATES.items()
    }
    files["chinese"] = without_cached_values(built("multiclass", "zh-Hant", (1, 3)))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(workbook_plan, "MAX_ROW_STEPS", 12)
        files["pasted"] = without_cached_values(
            xlsx_file(CASES["stalled"], CASES["stalled"].train(), EN, [1, 3])
        )
    for name, data in files.items():
        (folder / f"{name}.xlsx").write_bytes(data)
    profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
    command = [soffice, profile, "--headless", "--convert-to", "xlsx", "--outdir", folder / "out"]
    subprocess.run([*command, *folder.glob("*.xlsx")], check=True, capture_output=True, timeout=300)
    return {name: opened((folder / "out" / f"{name}.xlsx").read_bytes()) for name in files}


def test_a_forest_is_declined_with_a_reason():
    with pytest.raises(InputError, match="forest has no workbook"):
        export("workbook", ExportRequest(example("article").with_settings(method="forest"), EN))


def test_libreoffice_is_given_no_cached_value_to_copy():
    stripped = cells_of(opened(without_cached_values(built("article"))))
    cells = cells_of(opened(built("article"), values=False))
    assert {stripped[place].value for place, cell in cells.items() if cell.data_type == "f"} == {None}


@pytest.mark.parametrize("name", CASES)
def test_the_formulas_give_the_engines_numbers(recalculated, name):
    for number in range(1, CASES[name].settings.n_estimators + 1):
        assert_round_is_the_engines(recalculated[name], CASES[name], number)


@pytest.mark.parametrize("name", [*CASES, "chinese"])
def test_every_cached_value_is_what_its_formula_gives(recalculated, name):
    data = built("multiclass", "zh-Hant", (1, 3)) if name == "chinese" else built(name)
    fresh = cells_of(recalculated[name])
    for place, cell in cells_of(opened(data)).items():
        if isinstance(cell.value, int | float):
            assert fresh[place].value == pytest.approx(cell.value, rel=1e-9, abs=1e-12), place


@pytest.mark.parametrize("name", NEW_RATES)
def test_a_new_learning_rate_reaches_the_last_round_through_the_skipped_ones(recalculated, name):
    projects = CASES[name], CASES[name].with_settings(learning_rate=NEW_RATES[name])
    old, new = (project.train() for project in projects)
    shapes = [
        [
            {(tree.nodes[split.node].path, split.question) for split in tree.splits}
            for trees in trace.rounds
            for tree in trees
        ]
        for trace in (old, new)
    ]
    assert shapes[0] == shapes[1]
    assert not np.allclose(old.scores[-1], new.scores[-1])
    assert_round_is_the_engines(recalculated[f"{name}-rate"], projects[1], len(new.rounds))


def test_past_the_size_a_skipped_round_is_pasted_in_and_the_workbook_says_so(recalculated):
    book = recalculated["pasted"]
    assert_round_is_the_engines(book, CASES["stalled"], 3)
    assert EN("workbook.pasted", number=2) in words_of(book["Round 3"])
    assert EN("workbook.note.skipped_pasted", rounds="2") in words_of(book["Start"])
    assert EN("workbook.note.unreached", rounds="4") in words_of(book["Start"])


def test_users_text_is_shown_as_typed_and_is_in_no_formula(recalculated):
    column = [cell.value for cell in recalculated["awkward"]["Table"]["B"]]
    assert column[: len(AWKWARD)] == ["=SUM(A1)", *AWKWARD[:-1]]  # openpyxl itself misreads the last one
    cells = cells_of(opened(built("awkward"), values=False)).values()
    formulas = " ".join(cell.value for cell in cells if cell.data_type == "f")
    formulas = re.sub(r'"[A-Z]{1,2}"', "", formulas)  # leaves' letters are the only text
    assert "EXACT(" in formulas
    assert not any(text in formulas for text in ('"', "1+1", "SUM(A1)", "{"))


@pytest.mark.parametrize("name", [name for name in CASES if name != "close-numbers"])
@pytest.mark.slow
def test_a_round_holds_no_fixed_figures(name):
    sheet = opened(built(name), values=False)["Round 1"]
    row_labels = 2 if "sampled" in name else 1
    below = next(cell.row for cell in sheet["A"] if cell.value == EN("workbook.column.row"))
    kinds = {
        cell.data_type
        for row in sheet.iter_rows(below, None, row_labels + 1)
        for cell in row
        if cell.value is not None
    }
    assert kinds == {"s", "f"}


def test_the_deepest_tree_is_within_excels_limits():
    cells = cells_of(opened(built("deepest"), values=False)).values()
    longest = max((cell.value for cell in cells if cell.data_type == "f"), key=len)
    calls, nesting = [], 0
    for token in re.findall(r"[A-Z]?\(|\)", longest):
        calls = calls[:-1] if token == ")" else [*calls, token != "("]
        nesting = max(nesting, sum(calls))
    assert longest.count("IF(") == limits.MAX_LEAVES - 1
    assert nesting <= 64
    assert len(longest) <= 8192


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize(
    ("name", "note"),
    [
        ("article", "by_hand"),
        ("binary", "blank_targets"),
        ("regression", "early_dates"),
        ("regression-sampled", "unused_rows"),
        ("deepest", "forced"),
        ("close-numbers", "fixed_leaves"),
    ],
)
@pytest.mark.slow
def test_the_first_sheet_says_what_applies(name, note, language):
    t, words = Translator(language), words_of(opened(built(name, language, (1,))).worksheets[0])
    assert t("workbook.note.fixed_shapes") in words
    assert t(f"workbook.note.{note}", count=1) in words
    assert t(f"workbook.note.{note}", count=1) not in words_of(
        opened(built("no-splits", language)).worksheets[0]
    )


@pytest.mark.parametrize(("scale", "shown"), [(1, "0.0000"), (1e-6, "General"), (1e9, "General")])
def test_figures_stay_readable_at_any_scale(scale, shown):
    project = Project(
        Table.of({"x": [1, 2, 3], "y": [scale, 2 * scale, 4 * scale]}), "y", Settings(n_estimators=1)
    )
    assert opened(xlsx_file(project, project.train(), EN, [1]))["Round 1"]["D5"].number_format == shown


def test_probabilities_beyond_a_spreadsheets_digits_are_pointed_out():
    project = example("article").with_settings(decimals=None, n_estimators=100)
    early, late = (opened(xlsx_file(project, project.train(), EN, [number]))["Start"] for number in (3, 100))
    assert EN("workbook.note.certain") in words_of(late)
    assert EN("workbook.note.certain") not in words_of(early)


@pytest.mark.parametrize(
    ("name", "on_the_page", "in_the_sheet"),
    [
        ("regression", "[Σr / n]", "=C5/B5"),
        ("regression-xgboost", "[Σr / (n + λ)]", "=C5/(B5+reg_lambda)"),
        ("multiclass", "[2 / 3] × [Σr / Σp(1−p)]", "=IF(E5<1E-150,0,(2/3)*D5/E5)"),
        ("multiclass-xgboost", "[Σr / (Σ2p(1−p) + λ)]", "=IF((E5+reg_lambda)<1E-150,0,D5/(E5+reg_lambda))"),
    ],
)
def test_the_page_and_the_sheet_print_one_expression(name, on_the_page, in_the_sheet):
    output = lesson_of(CASES[name]).figures.row(0).leaf(1, 0).output
    assert letters(output.expression) == on_the_page
    assert in_the_sheet in [cell.value for cell in opened(built(name), values=False)["Round 1"][5]]


def test_skipped_rounds_are_named():
    book = opened(built("li-hang", rounds=(2, 6)))
    assert book.sheetnames == ["Start", "Table", "Round 2", "Round 6", "Other rounds"]
    assert EN("workbook.note.skipped_live", rounds="1, 3–5", sheet="Other rounds") in words_of(book["Start"])


@pytest.mark.parametrize(
    ("cells", "rounds", "code"),
    [
        ([1, 2, 3], [3], "bad_rounds"),
        (range(workbook_plan.MAX_ROW_STEPS + 1), [1], "workbook_too_many_rows"),
        (range(workbook_plan.MAX_ROW_STEPS), [1, 2], "workbook_too_many_rounds"),
        (["a" * 40_000, "b", "c"], [1], "workbook_unfit_value"),
        ([1, 2, 1e308], [1], "workbook_unfit_value"),
    ],
)
def test_refusals(cells, rounds, code):
    project = one_leaf_each(list(cells)).with_settings(max_leaf_nodes=2, n_estimators=2)
    with pytest.raises(InputError) as refusal:
        xlsx_file(project, project.train(), EN, rounds)
    assert refusal.value.code == code
    assert all(Translator(language).explain(refusal.value) for language in LANGUAGES)
