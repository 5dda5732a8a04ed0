import math
import re
from dataclasses import replace
from itertools import islice

import pytest

from gbdt_app.lesson.blocks import Formula, Grid
from gbdt_app.lesson.chapters import chapter_of
from gbdt_app.lesson.practice import choosing
from gbdt_app.lesson.practice.choosing import LEVELS, class_sheets, practice_sheet, worksheet
from gbdt_app.lesson.practice.exercise import exercise
from gbdt_app.lesson.practice.marking import read_numbers
from gbdt_app.locales import LANGUAGES, Translator
from gbdt_app.render.plain import block_lines
from gbdt_app.session.scores import Attempt, PracticeProgress
from gbdt_engine import Settings
from gbdt_engine._inspect import CHOICES
from tests.lesson.calculator import links_checked
from tests.samples import ARTICLE, PROJECTS, flat, samples

EN = Translator()
START, RED_LEAF = math.log(2), -3


def sigmoid(score):
    return 1 / (1 + math.exp(-score))


def sheet_at(name, level="first", seed=1, t=EN):
    return practice_sheet(PROJECTS[name], PROJECTS[name].train(), t, seed, level)


def problem_about(kind, words="", name="article"):
    asked = (each for seed in range(200) for each in sheet_at(name, seed=seed).problems)
    return next(each for each in asked if each.kind == kind and words in each.prompt)


@pytest.mark.parametrize(
    ("about", "typed", "verdict"),
    [
        (("start",), "0,693", "right"),
        (("start",), "0.693147", "right"),
        (("start",), "0.694", "close"),
        (("start",), "0.695", "wrong"),
        (("start",), "0.7", "too_short"),
        (("start",), "4/6", "share_not_score"),
        (("start",), math.log10(2), "log10"),
        (("start",), math.log(2 / 4), "sign"),
        (("residual", "row 4"), "−2/3", "right"),
        (("residual", "row 4"), "2/3", "sign"),
        (("output", "row 4"), "−3", "right"),
        (("output", "row 4"), -2 / 3, "mean_residual"),
        (("output", "row 4"), 3, "sign"),
        (("output", "row 4"), 0.8 * RED_LEAF, "times_rate"),
        (("update", "row 4"), sigmoid(START + 0.8 * RED_LEAF), "right"),
        (("update", "row 4"), sigmoid(START + RED_LEAF), "no_rate"),
        (("update", "row 4"), sigmoid(START - 0.8 * RED_LEAF), "sign"),
        (("update", "row 4"), 2 / 3 + 0.8 * RED_LEAF, "added_to_probability"),
        (("update", "row 4"), 2 / 3 + RED_LEAF, "added_to_probability_unscaled"),
        (("update", "row 4"), START + 0.8 * RED_LEAF, "score_not_probability"),
        (("start",), "ln 2?", "unreadable"),
    ],
)
def test_answers_and_the_usual_mistakes(about, typed, verdict):
    assert problem_about(*about).judge(str(typed)) == [verdict]


def test_one_number_uses_one_try_however_it_is_written():
    problem, attempt = problem_about("start"), Attempt()
    for typed in ("-0.3", "-0.30", "−0,3", "-3/10"):
        attempt.answer(problem, typed)
    assert (len(attempt.misses), attempt.is_closed) == (1, False)
    attempt.answer(problem, "-0.4")
    assert attempt.is_closed and not attempt.is_right


def test_with_several_classes_the_whole_newton_step_is_named():
    output = problem_about("output", name="penguins")
    assert output.judge(str(output.answer * 3 / 2)) == ["whole_newton_step"]


def test_slips_that_give_one_number_are_all_named():
    problem = replace(problem_about("start"), mistakes={"sign": 2.0, "log10": 2.0001, "no_half": 3.0})
    assert problem.judge("2") == ["sign", "log10"]


def test_the_best_split_is_the_one_the_tree_took():
    problem = problem_about("split")
    verdicts = {choice: problem.judge(str(place))[0] for place, choice in enumerate(problem.choices)}
    assert verdicts.pop("Favorite color = Red?") == "right"
    assert set(verdicts.values()) == {"wrong"}


@pytest.mark.parametrize("level", LEVELS)
@pytest.mark.parametrize("name", samples(but=("huge", "tiny")))
def test_no_number_in_print_is_an_answer(name, level, monkeypatch):
    monkeypatch.setattr(choosing, "_PATIENCE", 150)
    sheet = sheet_at(name, level)
    [table] = flat(sheet.givens, Grid)
    worked_out = [row.cells[2 + len(sheet.project.features) :] for row in table.rows]
    said = [str(cell) for cells in worked_out for cell in cells if "." in str(cell)]
    said += [f"{each.where} {each.prompt} {each.hint}" for each in sheet.problems]
    for problem in (each for each in sheet.problems if not each.choices):
        copied = re.findall(r"−?\d+\.\d+", " ".join(said))
        assert all(problem.judge(number) != ["right"] for number in copied), problem.prompt


def test_the_second_round_can_be_worked_from_the_scores_in_print():
    sheet = sheet_at("article", "later")
    [table] = flat(sheet.givens, Grid)
    residual = sheet.problems[0]
    row = int(re.search(r"row (\d)", residual.prompt)[1]) - 1
    [score] = read_numbers(table.rows[row].cells[-1])
    is_yes = sheet.project.target_column[row] == "Yes"
    assert residual.judge(str(is_yes - sigmoid(score))) == ["right"]
    assert sheet.project.table != ARTICLE.table  # whose scores are level 1's answers


def test_a_working_waits_for_the_earlier_questions():
    progress = PracticeProgress(index=2, attempts={0: Attempt(is_closed=True), 2: Attempt(is_closed=True)})
    assert not progress.is_caught_up
    progress.attempts[1] = Attempt(is_closed=True)
    assert progress.is_caught_up


@pytest.mark.parametrize("seed", [1, 2])
def test_no_sheet_of_a_class_set_can_be_looked_up_in_practice_or_the_worksheet(seed):
    project, trace = PROJECTS["penguins"], PROJECTS["penguins"].train()
    handed_out = {each.project.table for each in islice(class_sheets(project, trace, EN, seed), 30)}
    others = [practice_sheet(project, trace, EN, seed, level) for level in LEVELS]
    others.append(worksheet(project, trace, EN, seed, "alone"))
    assert len(handed_out | {each.project.table for each in others}) == 34


def test_a_table_that_gives_no_sheet_is_practised_on_another(monkeypatch):
    monkeypatch.setattr(choosing, "_PATIENCE", 40)
    assert "so this is another one" in next(block_lines(sheet_at("no-split").givens))


@pytest.mark.parametrize(
    ("typed", "numbers"),
    [
        ("0,7", [0.7]),
        ("−3.3", [-3.3]),
        (" １／４ ", [0.25]),
        ("≈ 90%", [0.9]),
        ("1,234", [1.234, 1234]),
        *((nonsense, []) for nonsense in ("", "1/0", "nan", "1e999", "1/2/3")),
    ],
)
def test_typed_numbers(typed, numbers):
    assert read_numbers(typed) == numbers


@pytest.mark.parametrize(("level", "language"), list(zip(LEVELS, LANGUAGES, strict=True)))
@pytest.mark.parametrize("name", samples(but=("no-split", "thirds", "constant")))
def test_the_key_is_judged_right_its_working_holds_and_each_slip_is_named(name, level, language):
    t = Translator(language)
    problems = sheet_at(name, level, t=t).problems
    assert sum(links_checked(each) for problem in problems for each in flat(problem.worked, Formula))
    for problem in problems:
        assert problem.judge(str(problem.answer) if problem.choices else problem.answer_text) == ["right"]
        for slip, value in problem.mistakes.items():
            assert t(f"verdict.{slip}") and problem.judge(repr(value)) not in (["right"], ["wrong"])


@pytest.mark.parametrize(
    ("kind", "typed", "verdict"),
    [
        ("error", lambda error: error, "right"),
        ("error", lambda error: 1 - error, "right_not_wrong"),
        ("say", lambda error: math.log(1 / error - 1) / 2, "right"),
        ("say", lambda error: math.log(1 / error - 1), "say_no_half"),
        ("say", lambda error: math.log10(1 / error - 1) / 2, "log10"),
        ("say", lambda error: -math.log(1 / error - 1) / 2, "upside_down"),
    ],
)
def test_the_usual_mistakes_in_adaboosts_second_round(kind, typed, verdict):
    asked = {each.kind: each for each in sheet_at("li-hang-adaboost", "later").problems}
    assert asked[kind].judge(str(typed(asked["error"].answer))) == [verdict]


@pytest.mark.parametrize(
    ("name", "mistakes"),
    [
        ("li-hang-adaboost", {"unweighted", "not_divided", "wrong_way", "equal_votes"}),
        ("adaboost-three-classes", {"two_class_say", "no_rate"}),
        ("forest-three-classes", {"repeats_ignored", "sum_not_mean", "majority", "all_trees"}),
    ],
)
def test_each_named_mistake_is_told_apart_from_the_answer(name, mistakes):
    sheets = (sheet_at(name, level, seed) for seed in range(6) for level in LEVELS)
    asked = [problem for sheet in sheets for problem in sheet.problems]
    assert {
        problem.judge(str(value))[0] for problem in asked for value in problem.mistakes.values()
    } >= mistakes


@pytest.mark.parametrize(
    ("method", "task"),
    [
        (m, task)
        for m in CHOICES["method"]
        if "practice" not in chapter_of(m).lacks
        for task in CHOICES["task"]
        if (m, task) != ("adaboost", "regression")
    ],
)
def test_exercises_are_seeded_small_and_free_of_ties(task, method):
    made = [exercise(seed, task, Settings(method=method), Translator("zh-Hant")) for seed in (1, 1, 2, 3)]
    assert made[0] == made[1] and len(set(made)) == 3
    for project in made:
        trace = project.train()
        assert (trace.data.task.name, len(project.table)) == (task, 6)
        assert not any(split.tie for trees in trace.rounds for tree in trees for split in tree.splits)
