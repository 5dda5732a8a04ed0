"""What Python tells the player."""

import html
import json
import re
from collections import deque
from dataclasses import replace
from itertools import combinations, cycle

import numpy as np
import pytest

from gbdt_app.lesson.blocks import Formula
from gbdt_app.lesson.workings.figures import working_for
from gbdt_app.locales import LANGUAGES
from gbdt_app.project import Project
from gbdt_app.project.examples import example
from gbdt_app.render import drawing
from gbdt_app.render.scenes import Scenes
from gbdt_app.render.scenes.bundle import bundle
from gbdt_app.render.scenes.manifest import Playlist
from gbdt_app.tables import Table
from gbdt_engine import Settings
from tests.frames import frame_of
from tests.lesson.calculator import links_checked
from tests.samples import ARTICLE, PROJECTS, flat, lesson_of, samples

LANGUAGE_OF = dict(zip(PROJECTS, cycle(LANGUAGES)))


def scenes_of(project, language="en"):
    return Scenes(lesson_of(project, language), Playlist(), drawing.layout)


def every_scene(scenes):
    return [scenes.part(key) for key, _ in scenes.part("manifest")["order"]]


def step_at(scenes, code):
    at = scenes.part(f"at/{code}")
    return scenes.part(at["scene"])["steps"][at["step"]]


def text(markup):
    return html.unescape(re.sub("<.*?>", "", markup))


def figures_in(part):
    return [html.unescape(id) for id in re.findall(r'data-figure=\\"(.+?)\\"', json.dumps(part))]


@pytest.mark.parametrize("name", samples())
def test_every_step_is_found_by_its_address_and_is_plain_json(name):
    scenes = scenes_of(name, LANGUAGE_OF[name])
    for (key, count), scene in zip(scenes.part("manifest")["order"], every_scene(scenes), strict=True):
        json.dumps([scene, scenes.parts(scenes.needed_by(scene, 1))], allow_nan=False)
        assert len(scene["steps"]) == count
        worked = scenes.part(f"rows/{scene['rows']}/0")["columns"]
        for number, step in enumerate(scene["steps"]):
            assert scenes.part(f"at/{step['place']}") == {"scene": key, "step": number}
            assert set(step["picture"]["columns"]) <= set(worked)
            said = text(step["title"] + step["sentence"] + step["working"])
            assert not re.search(r"\b(nan|inf|None)\b|[{}]", said)


@pytest.mark.parametrize("name", ["article", "li-hang", "penguins", "pruned", "li-hang-adaboost", "forest"])
def test_a_steps_sentence_is_short(name):
    steps = [step for scene in every_scene(scenes_of(name)) for step in scene["steps"]]
    counts = [len(re.findall(r"\S*\w\S*", text(step["sentence"]))) for step in steps]
    assert np.mean(counts) <= 27 and max(counts) <= 36


def test_the_story_has_about_forty_words_and_no_formula():
    story = step_at(scenes_of("article"), "story")
    said = " ".join([story["title"], story["sentence"], *(beat["words"] for beat in story["beats"])])
    assert 35 <= len(said.split()) <= 50 and not re.search(r"[\d=]|odds|sigmoid|residual", said)


def test_the_ending_says_what_was_gained():
    sentence = text(step_at(scenes_of("article"), "model")["sentence"])
    assert "got 4 of 6 training rows right; after 2 rounds, 6 of 6" in sentence


@pytest.mark.parametrize(
    "name", samples(but=["penguins", "overfit", "messy", "adaboost-penguins", "forest-messy"])
)
def test_every_figure_on_stage_leads_down_to_cells_and_settings_by_true_formulas(name):
    scenes = scenes_of(name)
    waiting, inputs, checked = deque(figures_in(every_scene(scenes))), {}, 0
    while waiting:
        if (id := waiting.popleft()) not in inputs:
            inputs[id] = set(figures_in(working := scenes.part(f"figure/{id}"))) - {id}
            assert working, id
            checked += sum(map(links_checked, flat(working_for(scenes.lesson, id), Formula)))
            waiting += inputs[id]
    given = {id for id in inputs if not inputs[id]}
    # A draw has no formula, nor has a total of no rows, a vote for another class or a last tree's say.
    by_method = {"forest": {"weight", "class_weight", "oob_misses"}, "adaboost": {"error", "output", "say"}}
    own = by_method.get(scenes.lesson.settings.method, set())
    assert {id.split(":")[0] for id in given} <= {"cell", "observed", "setting", "start"} | own
    while worked := {id for id in inputs.keys() - given if inputs[id] <= given}:
        given |= worked
    assert given == inputs.keys() and checked > 5  # so no chain goes round in a circle


def check_boxes(tree):
    nodes = {node["path"]: node for node in tree["nodes"]}
    assert all(nodes[f"{p}y"]["top"][0] < nodes[f"{p}n"]["top"][0] for p in nodes if f"{p}y" in nodes)
    for upper, lower in combinations(sorted(nodes.values(), key=lambda node: node["top"][1]), 2):
        is_beside = abs(upper["top"][0] - lower["top"][0]) >= (upper["size"][0] + lower["size"][0]) / 2
        assert is_beside or upper["top"][1] + upper["size"][1] <= lower["top"][1]


def check_lines(tree):
    """Leaves take whole lines with yes above, and each question the half line between its two sides."""

    def in_order(path):
        return [*in_order(f"{path}y"), path, *in_order(f"{path}n")] if f"{path}y" in tree["nodes"] else [path]

    assert [tree["nodes"][path]["at"] for path in in_order("")] == [
        (len(path), at / 2) for at, path in enumerate(in_order(""))
    ]
    for axis in tree["axes"]:
        assert all(
            sum(rows for *_, rows in marks) == tree["nodes"][path]["rows"]
            for path, marks in axis["marks"].items()
        )
        assert all(0 <= at <= axis["positions"] for marks in axis["marks"].values() for _, at, _ in marks)


@pytest.mark.parametrize("name", samples())
def test_a_trees_boxes_never_overlap_and_yes_is_on_the_left_or_above(name):
    for tree in filter(None, (scene["tree"] for scene in every_scene(scenes_of(name)))):
        check_lines(tree["lines"])
        if len(tree["nodes"]) <= 13:
            check_boxes(tree["boxes"])


def test_64_leaves_each_have_a_line():
    x = np.random.RandomState(0).normal(size=(300, 3))
    table = Table.of({"a": x[:, 0], "b": x[:, 1], "y": x.sum(axis=1)})
    tree = scenes_of(Project(table, "y", Settings(n_estimators=1, max_leaf_nodes=64))).part("round/1/0")[
        "tree"
    ]
    assert len(tree["nodes"]) == 127 and tree["boxes"] is None
    check_lines(tree["lines"])


def test_the_widest_gap_is_among_the_rows_that_the_table_shows_as_drawn():
    project = example("overfit").with_settings(method="xgboost", validation_fraction=0.25, subsample=0.8)
    scenes = scenes_of(project.with_settings(n_estimators=2))
    pages = [scenes.part(f"rows/2/0/{page}") for page in range(6)]
    cells = [cell for page in pages for cell in page["columns"]["residual:1:0"]["cells"]]
    is_drawn = [flag for page in pages for flag in page["isDrawn"]]
    row = max(np.flatnonzero(is_drawn), key=lambda row: abs(float(cells[row].replace("−", "-"))))
    step = step_at(scenes, "residuals-2")
    assert step["picture"]["row"] == row and not all(is_drawn)
    assert re.search(f"learns from.*{cells[row]} \\(row {row + 1}\\)", text(step["sentence"]))


def test_a_cut_has_the_gain_that_forcing_it_gives():
    scenes = scenes_of("article")
    cuts = scenes.part("cuts/1/0/n/1")["cuts"]
    assert [(cut["typed"], text(cut["gain"]), cut["yesRows"]) for cut in cuts] == [
        ("13", "0.05", [0]),
        ("23", "≈0.1333", [0, 5]),
        ("38", "0.3", [0, 4, 5]),
        ("65.5", "0.05", [0, 2, 4, 5]),
    ]
    assert text(scenes.part("cut/1/0/n/1/30/no")["gain"]) == "≈0.1333"
    assert "cannot be used" in scenes.part("cut/1/0/n/1/500/no")["refusal"]


def test_why_a_forced_split_works_out_the_readers_question_beside_the_best():
    said = text(scenes_of("forced").part("why/split-1-0-0/why_split/"))
    assert re.search(r"Favorite color = Red\?1 / 5≈0.5333best.*Age ≤ 20\?3 / 30Your split", said)
    assert "Age ≤ 25.5" not in said  # the same cut under the tree's own threshold
    assert re.search("“Age ≤ 20\\?”.*“Favorite color = Red\\?”.*With the greedy splits", said)


@pytest.mark.parametrize("code", ["start", "residuals", "split", "outputs", "update", "new"])
def test_a_hidden_result_is_nowhere_in_the_question(code):
    answer = {"start": "0.7", "residuals": "−0.7", "split": "Red", "outputs": "3.3", "update": "−0.1"}.get(
        code, "1.4"
    )
    step = step_at(scenes_of("article"), code)
    guess = step["guess"]
    assert answer in text(step["sentence"] + step["working"])
    assert answer not in text(step["title"] + guess["sentence"] + guess["working"])
    assert text(guess["sentence"]).endswith("?") and guess["picture"] != step["picture"]


@pytest.mark.parametrize(
    ("key", "words"),
    [("outputs-1-0-0/why_divide", "Output of leaf A"), ("residuals-1-0-0/why_gradient", "ow 3")],
)
def test_a_why_is_about_what_its_step_is_about(key, words):
    assert words in scenes_of("article").part(f"why/{key}/")


def test_an_update_accounts_for_every_row():
    sentence = text(step_at(scenes_of("article"), "update-2")["sentence"])
    assert sentence.endswith(
        "2 rows move closer to the truth; 1 moves away (#4). 3 are as far off as before."
    )


def test_rows_without_a_target_keep_their_numbers():
    frame = frame_of(ARTICLE.table).assign(**{"Likes sci-fi": ["Yes", None, "No", "No", None, "Yes"]})
    manifest = scenes_of(replace(ARTICLE, table=Table.of(frame))).part("manifest")
    assert (manifest["rowCount"], manifest["skippedIds"]) == (4, [2, 5])


@pytest.mark.parametrize(
    "key", ["round/3/0", "leaf/1/0/yy", "figure/output:1:0:n", "figure/score:1:0:7", "cells/1", "nothing"]
)
def test_a_part_of_some_other_model_is_none(key):
    assert scenes_of("article").part(key) is None


@pytest.mark.parametrize("error", [KeyError, IndexError, ValueError])
def test_a_bug_in_a_part_is_not_taken_for_a_part_of_another_model(monkeypatch, error):
    def broken(*_):
        raise error

    monkeypatch.setattr("gbdt_app.render.scenes.working.blocks_html", broken)
    with pytest.raises(error):
        scenes_of("article").part("leaf/1/0/y")


@pytest.mark.slow
def test_every_model_answers_the_keys_of_every_other():
    models, keys, random = [*map(scenes_of, PROJECTS)], set(), np.random.RandomState(0)
    for scenes in models:
        parts = bundle(
            Scenes(scenes.lesson, Playlist((1, min(2, scenes.lesson.outline.round_count))), drawing.layout),
            True,
        )
        assert None not in parts.values()
        by_kind = {re.split(":|/(?![a-z_]+:)", key)[0]: key for key in random.permutation([*parts]).tolist()}
        keys |= {*by_kind.values()}
    answered = [scenes.part(key) is not None for scenes in models for key in sorted(keys)]
    assert 0.2 < np.mean(answered) < 0.8


@pytest.mark.slow
def test_a_scene_of_50_000_rows_is_under_300_kb():
    x = np.random.RandomState(0).normal(size=(50_000, 4))
    table = Table.of({f"x{n}": x[:, n] for n in range(3)} | {"y": (x.sum(axis=1) > 0).astype(int)})
    scenes = scenes_of(Project(table, "y", Settings(n_estimators=2, max_leaf_nodes=64)), "zh-Hant")
    assert len(json.dumps(scenes.answer(["round/2/0"]))) < 300_000


@pytest.mark.parametrize("blank_is_yes", [True, False])
def test_a_cut_can_be_dragged_along_its_whole_axis_wherever_blanks_go(blank_is_yes):
    part = scenes_of(example("penguins")).part("round/1/0")["steps"][3]["cuts"]
    values = [
        cut["value"] for cut in part["cuts"] if (cut["test"], cut["blankIsYes"]) == ("at_most", blank_is_yes)
    ]
    low, high = part["ends"]
    assert part["hasBlanks"] and np.diff([low, *values, high]).max() < (high - low) / 6
    assert part["cuts"][-1]["test"] == "is_blank"
