"""AdaBoost's and the forest's lessons."""

import re
from unittest.mock import patch

import numpy as np
import pytest

from gbdt_app.lesson.blocks import Chart, Grid
from gbdt_app.lesson.outline import Place
from gbdt_app.lesson.practice.choosing import LEVELS, practice_sheet
from gbdt_app.lesson.steps.paper import section_of
from gbdt_app.methods.adaboost.why_exponential import why_exponential
from gbdt_app.project import Project
from gbdt_app.render.plain import block_lines, step_text
from gbdt_app.tables import Table
from gbdt_engine import Settings
from gbdt_engine._methods import forest
from tests.lesson.test_scenes import every_scene, figures_in, scenes_of, step_at, text
from tests.samples import PROJECTS, every_place, flat, lesson_of

WEIGHTED = [name for name, project in PROJECTS.items() if project.settings.method in ("adaboost", "forest")]

RELEASED_KINDS = [
    "story",
    "start",
    "residuals",
    "split",
    "prune",
    "outputs",
    "update",
    "softmax",
    "new",
    "model",
    "weights",
    "say",
    "reweigh",
    "oob",
]


@pytest.mark.parametrize("name", WEIGHTED)
def test_nothing_of_gradient_boosting_is_said(name):
    scenes = scenes_of(name)
    lesson, shown = scenes.lesson, every_scene(scenes)
    said = [step_text(section_of(lesson, place)) for place in every_place(lesson)]
    for step in (step for scene in shown for step in scene["steps"]):
        said += [step["sentence"], step["working"], *step.get("guess", {"sentence": ""})["sentence"].split()]
        said += [scenes.part(f"why/{step['place']}/{why['name']}/") for why in step["whys"]]
    said += [scenes.part(f"figure/{id}") for id in sorted(set(figures_in(shown)))[::5]]
    for level in LEVELS:
        sheet = practice_sheet(PROJECTS[name], lesson.trace, lesson.t, 1, level)
        said += [
            " ".join([p.prompt, p.hint, *block_lines([*sheet.givens, *p.worked])]) for p in sheet.problems
        ]
    foreign = "residual|gradient|γ|log-odds|similarity" + "|learning rate|sigmoid" * name.startswith("forest")
    assert not re.findall(f".{{0,40}}(?:{foreign})", text(" ".join(said)), re.IGNORECASE)


@pytest.mark.parametrize("name", ["article", "li-hang-adaboost", "forest"])
def test_any_methods_address_and_figure_find_their_like_or_nothing(name):
    scenes = scenes_of(name)
    assert all(step_at(scenes, f"{stage}-2")["title"] for stage in RELEASED_KINDS)
    ids = ("residual_sum:1:0:y", "say:1:0:", "oob:1:0:1")
    assert [bool(scenes.part(f"figure/{id}")) for id in ids].count(True) == 1


def test_a_tokens_area_is_its_weight_and_the_mistakes_swell():
    first, second = (
        scenes_of("li-hang-adaboost").part(f"round/{n}/0")["tree"]["boxes"]["tokens"] for n in (1, 2)
    )
    assert [token["own"]["size"] for token in first] == [1] * 10
    assert [token["later"]["size"] ** 2 for token in first] == pytest.approx(
        [1] * 6 + [7 / 3] * 3 + [1], abs=0.02
    )
    assert [token["own"] for token in second] == [token["later"] for token in first]


def test_dots_stand_for_weight_and_for_draws():
    by_weight = scenes_of("adaboost-penguins").part("round/2/0")["tree"]["boxes"]["nodes"][0]["leaf"]
    weights, classes = (
        lesson_of("adaboost-penguins").trace.weights[1],
        lesson_of("penguins").data.class_of_row,
    )
    assert by_weight["counts"] == pytest.approx(100 * np.bincount(classes, weights), abs=0.001)
    assert sum(scenes_of("forest-messy").part("round/1/0")["tree"]["lines"]["nodes"][""]["amounts"]) == 64


def test_it_says_when_the_least_error_would_choose_another_question():
    table = Table.of({"x": range(10), "y": list("aaaabaabba")})
    project = Project(table, "y", Settings(method="adaboost", max_leaf_nodes=2, n_estimators=1))
    lesson, place = lesson_of(project), Place("split")
    assert "“x ≤ 6.5?” would leave less weight wrong" in step_text(section_of(lesson, place))
    view = lesson.chapter.whys["why_split"].build(lesson, place, None)
    assert "they disagree: “x ≤ 3.5?” leaves 0.3 wrong, and “x ≤ 6.5?” only 0.2" in view[0].text
    assert [[row.cells[at] for at in (0, 2, 3)] for row in next(flat(view, Grid)).rows[:2]] == [
        ["x ≤ 3.5?", "0.12", "0.3"],
        ["x ≤ 6.5?", "≈0.1152", "0.2"],
    ]


@pytest.mark.parametrize("name", ["li-hang-adaboost", "adaboost-three-classes"])
def test_the_say_is_the_lowest_point_of_its_curve_and_the_weights_are_the_shares_beside_it(name):
    view = why_exponential(lesson_of(name), Place("say", 2), None)
    curve, point = next(flat(view, Chart)).series
    assert curve.x[np.argmin(curve.y)] == pytest.approx(point.x[0])
    assert all(row.cells[2] == row.cells[3].parts[0] for row in next(flat(view, Grid)).rows)


def test_a_row_that_every_tree_drew_has_no_out_of_bag_prediction():
    scenes = scenes_of("forest")
    columns = scenes.part("rows/1/0/0")["columns"]
    pairs = zip(columns["weight:0:0"]["cells"], columns["oob:1:0"]["cells"], strict=True)
    assert {(weight == "0", shown != "–") for weight, shown in pairs} == {(True, True), (False, False)}
    assert "every tree so far drew it" in scenes.part("figure/oob:1:0:2")


def test_the_out_of_bag_step_repeats_no_draw_and_names_the_trees_that_missed_a_row():
    lesson = lesson_of("forest-numbers")
    with patch.object(forest, "bootstrap_counts", wraps=forest.bootstrap_counts) as draws:
        lesson.step(Place("oob", 8))
    assert draws.call_count == 8
    counts = np.array([lesson.trace.method.draw(~lesson.trace.held_out, n) for n in range(1, 9)])
    for row, drawn in enumerate(counts.T):
        assert lesson.figures.row(row).missed_by(8) == [*np.flatnonzero(drawn == 0) + 1]
