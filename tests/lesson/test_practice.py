import math
from dataclasses import replace

import pytest

from gbdt_app.lesson.blocks import Diagram, Grid, Text
from gbdt_app.lesson.practice import problems
from gbdt_app.lesson.practice.exercise import exercise
from gbdt_app.lesson.practice.marking import read_numbers
from gbdt_app.locales import LANGUAGES, Translator
from gbdt_engine import Settings
from gbdt_engine._inspect import CHOICES
from tests.samples import ARTICLE, flat, lesson_of, samples


def sigmoid(score):
    return 1 / (1 + math.exp(-score))


def problem_about(kind, *cells):
    """The article's problem, in exact arithmetic, whose first row of facts holds these cells."""
    lesson = lesson_of("exact")
    for seed in range(200):
        problem = next(each for each in problems(lesson, seed, [1]) if each.kind == kind)
        grid = next(flat(problem.facts, Grid), None)
        if grid is None or set(cells) <= set(grid.rows[0].cells):
            return problem
    raise LookupError(kind)


START, RED_LEAF = math.log(2), -3


@pytest.mark.parametrize(
    ("about", "typed", "verdict"),
    [
        (("start",), "0,69", "right"),
        (("start",), "0.693147", "right"),
        (("start",), "0.7", "too_short"),
        (("start",), "0.71", "wrong"),
        (("start",), math.log10(2), "log10"),
        (("start",), math.log(2 / 4), "sign"),
        (("residual", "4"), "−2/3", "right"),
        (("residual", "4"), "2/3", "sign"),
        (("output", "4"), "−3", "right"),
        (("output", "4"), -2 / 3, "mean_residual"),
        (("output", "4"), 3, "sign"),
        (("update", "−3"), sigmoid(START + 0.8 * RED_LEAF), "right"),
        (("update", "−3"), sigmoid(START + RED_LEAF), "no_rate"),
        (("update", "−3"), sigmoid(START - 0.8 * RED_LEAF), "sign"),
        (("update", "−3"), 2 / 3 + 0.8 * RED_LEAF, "added_to_probability"),
        (("update", "−3"), 2 / 3 + RED_LEAF, "added_to_probability_unscaled"),
        (("update", "−3"), START + 0.8 * RED_LEAF, "score_not_probability"),
        (("prediction", "32", "Green"), 0.908796, "right"),
        (("prediction", "32", "Green"), sigmoid(START + 1.5 + 0.507341), "no_rate"),
        (("start",), "ln 2?", "unreadable"),
    ],
)
def test_answers_and_the_usual_mistakes(about, typed, verdict):
    assert problem_about(*about).judge(str(typed)) == [verdict]


def boxes(box):
    return [box, *(each for _, child in box.children for each in boxes(child))]


@pytest.mark.parametrize("rate", [0.1, 0.5, 0.8])
def test_by_hand_no_slip_is_marked_right_and_each_is_named(rate):
    lesson = lesson_of(ARTICLE.with_settings(learning_rate=rate))
    for problem in (each for seed in range(20) for each in problems(lesson, seed)):
        for name, values in problem.mistakes.items():
            assert all(name in problem.judge(f"{value:.6f}") for value in values), (problem.prompt, name)


def test_rounding_each_step_or_none_is_right_and_the_gap_is_explained():
    lesson = lesson_of(ARTICLE.with_settings(learning_rate=0.5))
    asked = [each for seed in range(40) for each in problems(lesson, seed, [1]) if each.kind == "update"]
    problem = next(each for each in asked if "row 4" in each.prompt)
    rounded, unrounded = sigmoid(-1.0), sigmoid(0.7 + 0.5 * -3.3)
    assert problem.judge(str(rounded)) == problem.judge(str(unrounded)) == ["right"]
    assert problem.judge(str(sigmoid(0.7 - 3.3))) == ["no_rate"]
    parted = next(each for seed in range(20) for each in problems(lesson, seed) if len(each.answer_texts) > 1)
    [note] = (block.text for block in flat(parted.worked, Text) if block.tone == "note")
    assert "rounds each step to 1 decimal" in note and all(text in note for text in parted.answer_texts)


def test_the_models_own_rounding_uses_no_try_where_more_decimals_are_asked_for():
    problem = problems(lesson_of("article"), 1, [1])[-1]
    assert "more than the model keeps" in problem.prompt and problem.answer_text == "0.91"
    assert problem.judge("0.9") == ["too_short"] and problem.worked[-1].text.endswith("round 0.91 to 0.9.")


def test_by_hand_adaboost_takes_the_exact_first_error_and_say():
    _, error, say, *_ = problems(lesson_of(ARTICLE.with_settings(method="adaboost", decimals=3)), 1, [1])
    assert error.judge("1/6") == say.judge(str(math.log(5) / 2)) == say.judge("0.804") == ["right"]


def test_with_several_classes_the_whole_newton_step_is_named():
    output = problems(lesson_of("penguins"), 1, [1])[3]
    assert output.judge(str(output.answers[0] * 3 / 2)) == ["whole_newton_step"]


def test_slips_that_give_one_number_are_all_named():
    problem = replace(problem_about("start"), mistakes={"sign": [2.0], "log10": [2.001], "no_half": [3.0]})
    assert problem.judge("2") == ["sign", "log10"]


def test_the_best_split_is_the_one_the_tree_took():
    problem = problem_about("split")
    verdicts = {choice: problem.judge(str(place))[0] for place, choice in enumerate(problem.choices)}
    assert verdicts.pop("Favorite color = Red?") == "right"
    assert set(verdicts.values()) == {"wrong"}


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


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("name", samples())
def test_the_answer_key_is_judged_right_and_every_mistake_is_worded(name, language):
    lesson = lesson_of(name, language)
    for problem in (problem for seed in range(3) for problem in problems(lesson, seed)):
        assert problem.judge(str(problem.answers[0]) if problem.choices else problem.answer_text) == ["right"]
        assert all(lesson.t(f"verdict.{mistake}") for mistake in problem.mistakes)
        assert not any(box.result for tree in flat(problem.scene(), Diagram) for box in boxes(tree.items[0]))


@pytest.mark.parametrize(
    ("name", "kind", "typed", "verdict"),
    [
        ("li-hang-adaboost", "error", 3 / 14, "right"),
        ("li-hang-adaboost", "error", 0.3, "unweighted"),
        ("li-hang-adaboost", "error", 11 / 14, "right_not_wrong"),
        ("li-hang-adaboost", "say", math.log(11 / 3) / 2, "right"),
        ("li-hang-adaboost", "say", math.log(11 / 3), "say_no_half"),
        ("li-hang-adaboost", "say", math.log10(11 / 3) / 2, "log10"),
        ("li-hang-adaboost", "say", math.log(3 / 11) / 2, "upside_down"),
    ],
)
def test_the_usual_mistakes_in_adaboosts_second_round(name, kind, typed, verdict):
    [problem] = (each for each in problems(lesson_of(name), 1, [2]) if each.kind == kind)
    assert problem.judge(str(typed)) == [verdict]


@pytest.mark.parametrize(
    ("name", "slips"),
    [
        ("li-hang-adaboost", {"not_divided", "wrong_way", "equal_votes"}),
        ("adaboost-three-classes", {"two_class_say", "no_rate"}),
        ("forest-three-classes", {"repeats_ignored", "sum_not_mean", "majority", "all_trees"}),
    ],
)
def test_each_named_mistake_is_told_apart_from_the_answer(name, slips):
    asked = [problem for seed in range(12) for problem in problems(lesson_of(name), seed)]
    assert {
        problem.judge(str(value[0]))[0] for problem in asked for value in problem.mistakes.values()
    } >= slips


@pytest.mark.parametrize(
    ("method", "task"),
    [
        (m, task)
        for m in CHOICES["method"]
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


@pytest.mark.parametrize(
    ("typed", "verdict"),
    [("0.7", "right"), ("0.693", "right"), ("0.67", "share_not_score"), ("4/6", "share_not_score")],
)
def test_the_share_is_not_the_start_score_though_both_round_to_the_articles(typed, verdict):
    assert problems(lesson_of("article"), 1)[0].judge(typed) == [verdict]
