import re
from dataclasses import replace

import numpy as np
import pytest

from gbdt_app.lesson.blocks import Box, Chart, Diagram, Grid
from gbdt_app.lesson.maths.numbers import threshold_text
from gbdt_app.lesson.maths.printing import as_text, letters
from gbdt_app.lesson.outline import OPENING, Place
from gbdt_app.lesson.panes.diagrams import tree_diagram
from gbdt_app.lesson.steps.cover import cover
from gbdt_app.lesson.steps.paper import section_of
from gbdt_app.lesson.views.prediction import Prediction, scores_of, with_answers
from gbdt_app.locales import LANGUAGES
from gbdt_app.project.examples import example
from gbdt_app.render.plain import block_lines, step_text
from gbdt_app.tables import Table
from gbdt_engine._inspect import Question
from tests.frames import frame_of
from tests.samples import ARTICLE, PROJECTS, every_place, flat, lesson_of, samples


def text_at(lesson, *place):
    return step_text(section_of(lesson, Place(*place)))


def boxes(box):
    return [box, *(below for _, child in box.children for below in boxes(child))]


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("name", samples())
def test_every_step_is_a_title_a_few_sentences_and_a_picture(name, language):
    lesson = lesson_of(name, language, followed=1)
    for place in every_place(lesson):
        step = section_of(lesson, place)
        assert step.title and 1 <= len(step.sentences) <= 3
        assert list(flat(step.blocks, Chart | Diagram | Grid))
        assert not re.search(r"\b(nan|inf|None)\b|[{}]|(?<!1)−0(\.0+)?(?![.\d])", step_text(step))


def test_a_place_survives_a_smaller_model():
    outline = lesson_of("article").outline
    assert outline.nearest(Place("split", 9, 2, 6)) == Place("split", 2, 0, 1)
    assert outline.nearest(Place("prune", 1)) == Place("outputs", 1)
    assert outline.nearest(Place.from_code("nowhere-1")) == OPENING


@pytest.mark.parametrize("code", ["", "split--1", "split-1-2-3-4", "split-²", "split-" + "9" * 5000])
def test_a_damaged_place_is_ignored(code):
    assert Place.from_code(code) is None


def test_the_article_by_hand():
    lesson = lesson_of("article")
    assert "the log-odds is ≈0.6931 and the probability is 4/6, or ≈0.6667" in text_at(lesson)
    assert "yes: Leaf A | #4 −0.7 | Σr = −0.7 | Σp(1−p) = 0.21 | γ = −3.3" in text_at(lesson, "outputs", 1)
    assert "Age ≤ 65.5?" in text_at(lesson, "split", 2)
    assert "1 moves away (#4)" in text_at(lesson, "update", 2)
    assert "reached the number of trees, 2" in text_at(lesson, "model", 2)


def test_row_4_gets_worse_in_exact_arithmetic():
    [grid] = flat(section_of(lesson_of("exact"), Place("update", 2)).blocks, Grid)
    assert [row.id for row in grid.rows if row.flagged] == ["4"]
    assert re.search("−0.1536 +−0.2140 +▲ worse", "".join(block_lines([grid])))


@pytest.mark.parametrize("method", ["classic", "xgboost"])
@pytest.mark.parametrize("name", ["article", "three-classes", "li-hang"])
def test_paper_gives_the_formula_of_an_output_and_works_out_every_leaf_of_a_small_tree(name, method):
    lesson = lesson_of(PROJECTS[name].with_settings(method=method))
    text = text_at(lesson, "outputs")
    assert letters(lesson.figures.row(0).leaf(1, 0).output.expression) in text
    assert len(re.findall(r"γ [=≈] .*\[", text)) == len(lesson.trace.rounds[0][0].leaves())


def test_paper_works_out_the_first_row_as_well_as_the_one_that_got_worse():
    text = text_at(lesson_of("article"), "update", 2)
    assert "Row 4, in leaf" in text and "1.8 + 0.8 × 0.6 = 2.28 ≈ 2.3" in text


def test_the_new_viewer():
    lesson = lesson_of("article")
    prediction = Prediction(lesson, ARTICLE.new_values(lesson.data))
    assert "F = 0.7 + 0.8 × 1.4 + 0.8 × 0.6 = 2.3" in next(block_lines(prediction.arithmetic(0)))
    assert [prediction.verdict(threshold)[0].text for threshold in (0.5, 0.95)] == [
        "Likes sci-fi = Yes",
        "Likes sci-fi = No",
    ]
    trees = [item for item in prediction.trees([1, 2], 0).items if isinstance(item, Box)]
    assert [box.result for tree in trees for box in boxes(tree) if box.is_lit and box.result] == [
        "1.4",
        "0.6",
    ]


def test_a_value_never_seen_is_explained():
    lesson = lesson_of("article")
    row = replace(ARTICLE, new_row=(("Age", None), ("Favorite color", "Pink")))
    blank, unseen = Prediction(lesson, row.new_values(lesson.data)).remarks()
    assert "“Age” is blank" in blank.text
    assert "never had this value of “Favorite color”" in unseen.text


def test_predictions_never_overwrite_a_column_of_the_file():
    def predicted_table(lesson, frame):
        return frame_of(with_answers(lesson, rows := Table.of(frame), scores_of(lesson.trace, rows)))

    once = predicted_table(lesson_of("article"), frame_of(ARTICLE.table))
    assert once["p(Yes)"].tolist() == [0.9, 0.8, 0.2, 0.2, 0.9, 0.9]
    twice = predicted_table(lesson_of("exact"), once)
    assert twice[once.columns].equals(once) and twice.shape[1] == once.shape[1] + 3


def test_a_deep_path_is_lit_from_the_root():
    lesson = lesson_of(example("overfit").with_settings(n_estimators=1, max_leaf_nodes=32))
    replay = lesson.replay(Place("outputs"))
    depths = [len(replay.tree.nodes[leaf].path) for leaf in replay.leaves.of_row]
    root = Prediction(lesson, lesson.data.values[:, [np.argmax(depths)]]).trees([1], 0).items[-1]
    assert sum(box.is_lit and box.kind == "question" for box in boxes(root)) == max(depths) > 5


def test_a_large_tree_is_cut_down_around_the_leaf_in_focus():
    project = example("overfit").with_settings(n_estimators=4, max_leaf_nodes=32, validation_fraction=0)
    lesson, place = lesson_of(project), Place("outputs", 4)
    whole = [box.caption for box in boxes(tree_diagram(lesson, place, whole=True).items[0]) if box.result]
    assert len(whole) == 32
    replay = lesson.replay(place)
    for leaf, name in zip(replay.tree.leaves(), whole, strict=True):
        lesson.rows.example = int(replay.rows(leaf)[0])
        ends = [box for box in boxes(tree_diagram(lesson, place).items[0]) if not box.children]
        assert len(ends) <= 8 and name in [box.caption for box in ends]


@pytest.mark.parametrize(
    ("name", "place", "words"),
    [
        ("overshoot", ("update", 2), "the Newton step overshot"),
        ("capped", ("outputs", 1), "capped at ±2"),
        ("stalled", ("model",), "no residual moved by more than 0"),
        ("stalled", ("model",), "In exact arithmetic the training loss"),
        ("overfit", ("model",), "had not improved for 2 rounds"),
        ("xor", ("split", 1), "tie"),
        ("messy", ("residuals", 1), "This round's draw leaves out 13 rows"),
        ("pruned", ("prune", 1), "removes 2 splits"),
        ("forced", ("split", 1), "You chose “Age ≤ 20?”"),
        ("no-split", ("split", 1), "No allowed question separates its rows"),
        ("xgboost-regression", ("split", 1), "Gain ≈ 120.3333"),
    ],
)
def test_surprises_are_explained_where_they_happen(name, place, words):
    assert words in text_at(lesson_of(name), *place)


def test_a_date_split_prints_as_a_date():
    lesson = lesson_of("messy")
    assert re.search(r"day ≤ 2024-\d\d-\d\d\?", "".join(text_at(lesson, "outputs", n) for n in (1, 2)))


def test_an_export_says_what_it_left_out():
    lesson = lesson_of("li-hang")
    assert "these are not shown: 4–5" in step_text(cover(lesson, lesson.outline.default_rounds()))


def test_a_threshold_is_shortened_only_while_every_row_follows_it():
    question = Question(0, "at_most", 1.23456785)
    assert threshold_text(question, np.array([1.0, 2.0]), "number") == "1.23457"
    assert threshold_text(question, np.array([1.2345678, 1.2345679]), "number") == "1.2345678"


@pytest.mark.parametrize(("cap", "said"), [(2, "≈1.4332 (leaf A)."), (8, "≈1.5088 (leaves C, E, G).")])
def test_the_strongest_push_names_every_leaf_that_shows_it(cap, said):
    lesson = lesson_of(PROJECTS["penguins"].with_settings(max_leaf_nodes=cap))
    step = lesson.step(Place("outputs"))
    assert as_text(step.sentences[-1]) == section_of(lesson, Place("outputs")).sentences[-1]
    assert as_text(step.sentences[-1]) == f"The strongest push is {said}"
