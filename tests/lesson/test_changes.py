"""What a change did to the model: the first difference, its sentences, and the marks on the stage."""

import json
import random
import re
from dataclasses import replace

import numpy as np
import pytest

from gbdt_app.lesson.changes.causes import cause_text, earlier_rows
from gbdt_app.lesson.changes.comparison import Comparison
from gbdt_app.lesson.changes.first import TwoFits
from gbdt_app.lesson.outline import Place
from gbdt_app.locales import LANGUAGES, Translator
from gbdt_app.project import Project, editing
from gbdt_app.project.examples import example
from gbdt_app.render import drawing
from gbdt_app.render.scenes import Scenes
from gbdt_app.render.scenes.manifest import Playlist
from gbdt_app.render.scenes.tree import tree_part
from gbdt_app.tables import Table
from gbdt_engine import InputError, Settings
from gbdt_engine._forced import ForcedSplit
from tests.lesson.test_scenes import figures_in, text
from tests.samples import ARTICLE, AWKWARD, awkward, lesson_of

EN = Translator()


def with_cell(project, row, name, typed):
    return editing.write_cells(project, row - 1, project.table.names.index(name), [[typed]], EN)


def random_project(draw):
    count, task = draw.randint(6, 14), draw.choice(["binary", "multiclass", "regression"])
    labels = {"binary": "ab", "multiclass": "abc", "regression": [0.5, 1.5, 2.0, 7.25]}[task]
    table = {
        "x": [draw.choice([*range(8), None] if count % 2 else range(8)) for _ in range(count)],
        "colour": draw.choices(["red", "green", "blue"], k=count),
        "y": [*labels, *draw.choices(labels, k=count - len(labels))],
    }
    method = draw.choice(["classic", "xgboost", "forest", *([] if task == "regression" else ["adaboost"])])
    settings = {"n_estimators": draw.randint(1, 3), "max_leaf_nodes": draw.randint(2, 4), "method": method}
    return Project(
        Table.of(table), "y", Settings(**settings, learning_rate=0.5, decimals=draw.choice([None, 3]))
    )


def random_change(draw, project):
    row, name = draw.randint(1, len(project.table)), draw.choice(project.table.names)
    settings = {
        "learning_rate": [0.1, 0.5001, 1.0],
        "max_leaf_nodes": [2, 3, 5],
        "n_estimators": [1, 2, 4],
        "min_samples_leaf": [2],
        "gamma": [0.3, 5.0],
        "reg_lambda": [1.0],
        "decimals": [None, 4],
        "random_state": [1],
        "validation_fraction": [0.25],
        "method": ["classic", "xgboost", "forest"],
    }
    kind = draw.choice([*settings, "cell", "cell", "cell", "remove", "copy", "left_out", "cut"])
    if kind == "cell":
        return with_cell(project, row, name, str(draw.choice(project.table.distinct(name))))
    if kind in ("remove", "copy"):
        return editing.splice_rows(project, row - 1, int(kind == "remove"), int(kind == "copy"), 0)
    if kind == "left_out":
        return replace(project, left_out=("x",))
    if kind == "cut":
        return replace(project, forced=(ForcedSplit(1, None, "", "x", "at_most", 3.5),))
    return project.with_settings(**{kind: draw.choice(settings[kind])})


def changed_pairs(seed, count):
    draw = random.Random(seed)
    while count:
        before = random_project(draw)
        try:
            (now := random_change(draw, before)).checked_dataset()
        except InputError:
            continue
        count -= 1
        yield before, now


def written_out(trace, blanks):
    """Every tree as two dictionaries by path, found by walking it from the root."""

    def walk(tree, node, path, questions, outputs):
        if not (children := tree.children(node)):
            outputs[path] = np.atleast_1d(tree.outputs[node])
            return questions, outputs
        column, test, value, blank_is_yes = next(each.question for each in tree.splits if each.node == node)
        feature = trace.data.features[column]
        value = feature.categories[int(value)] if test == "equals" else value
        questions[path] = feature.name, test, value, blank_is_yes if feature.name in blanks else None
        for child, answer in zip(children, "yn", strict=True):
            walk(tree, child, path + answer, questions, outputs)
        return questions, outputs

    return [[walk(tree, 0, "", {}, {}) for tree in trees] for trees in trace.rounds]


def brute_force(before, now):
    """Lists every difference between two fits, in the order of the lesson."""
    if (
        before.data.classes != now.data.classes
        or len(before.rounds[0]) != len(now.rounds[0])
        or [before.settings.method, now.settings.method].count("forest") == 1
    ):
        return [("everything",)]
    found = [("start", k) for k in range(len(now.start)) if abs(before.start[k] - now.start[k]) > 1e-9]
    blanks = {"x" for each in (before, now) if np.isnan(each.data.values).any()}
    for n, (olds, news) in enumerate(
        zip(written_out(before, blanks), written_out(now, blanks), strict=False), 1
    ):
        for j, ((old_asks, old_gives), (asks, gives)) in enumerate(zip(olds, news, strict=True)):
            grown = [
                tree.nodes[split.node].path
                for tree, own in ((now.rounds[n - 1][j], asks), (before.rounds[n - 1][j], old_asks))
                for split in tree.splits
                if tree.nodes[split.node].path in own
            ]
            found += [("question", n, j, path) for path in grown if old_asks.get(path) != asks.get(path)]
            for path in (path for path in gives if path in old_gives):
                found += [
                    ("output", n, j + k, path)
                    for k in np.flatnonzero(abs(gives[path] - old_gives[path]) > 1e-9)
                ]
    if len(before.rounds) != len(now.rounds):
        found.append(("rounds",))
    old_scores, scores = before.scores[-1], now.scores[-1]
    if before.settings != now.settings and not np.allclose(old_scores, scores, rtol=0, atol=1e-9):
        found.append(("scores",))
    return found or [("nothing",)]


def test_the_first_difference_is_the_first_that_brute_force_finds():
    kinds = set()
    for before, now in changed_pairs(seed=0, count=500):
        traces = before.train(), now.train()
        kind, number, output, path = TwoFits(*traces).first()
        placed = {"start": (output,), "question": (number, output, path), "output": (number, output, path)}
        assert (kind, *placed.get(kind, ())) == brute_force(*traces)[0], (before, now)
        kinds.add(kind)
    assert kinds == {"everything", "start", "question", "output", "rounds", "scores", "nothing"}


def compared(before, now, language="en"):
    old, new = lesson_of(before, language), lesson_of(now, language)
    cause = cause_text(before, now, new.t)
    comparison = Comparison(old, new, cause, earlier_rows(before.table, now.table))
    return Scenes(new, Playlist(), drawing.layout, comparison, now)


def line_of(scenes):
    change = scenes.part("manifest")["change"]
    return f"{change['cause']} {text(change['effect'])}"


@pytest.mark.parametrize("seed", [1, *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(2, 7))])
def test_every_part_of_a_comparison_is_whole_and_its_earlier_figures_open(seed):
    for before, now in changed_pairs(seed, 25):
        scenes = compared(before, now, [*LANGUAGES][seed % 3])
        change, order = (scenes.part("manifest")[key] for key in ("change", "order"))
        parts = {"change": change} | scenes.parts([key for key, _ in order])
        at = scenes.part(f"at/{change['place']}")
        assert parts[at["scene"]]["steps"][at["step"]]["place"] == change["place"]
        for scene in [parts[key] for key, _ in order]:
            parts |= scenes.parts(scenes.needed_by(scene))
            marked = [path for path, node in (scene["tree"] or {"nodes": {}})["nodes"].items() if node["was"]]
            parts |= scenes.parts([f"changed/{scene['rows']}/{path}" for path in marked])
        assert None not in parts.values() and (change["why"] is None or change["why"] in parts)
        written = json.dumps(parts, allow_nan=False)
        assert not re.search(r"\b(nan|inf|None)\b", written)
        for id in sorted(set(re.findall(r'before~[^"\\]+', written)))[::10]:
            assert all(each.startswith("before~") for each in figures_in(scenes.part(f"figure/{id}")))


XGBOOST = example("xgboost-regression")


@pytest.mark.parametrize(
    ("before", "now", "said", "place"),
    [
        (
            ARTICLE,
            ARTICLE.with_settings(learning_rate=0.3),
            "Learning rate 0.8 → 0.3. Tree 1 is the same. "
            "Tree 2 now starts with “Favorite color = Green?”, not “Age ≤ 65.5?”.",
            "split-2-0-0",
        ),
        (
            ARTICLE,
            with_cell(ARTICLE, 3, "Likes sci-fi", "Yes"),
            "Row 3, Likes sci-fi: No → Yes. The start score is now 1.6, not 0.7.",
            "start-1-0-0",
        ),
        (
            ARTICLE,
            with_cell(ARTICLE, 1, "Age", "13"),
            "Row 1, Age: 12 → 13. The model is the same: no question and no output has changed.",
            "model-2-0-0",
        ),
        (
            ARTICLE,
            ARTICLE.with_settings(n_estimators=5),
            "Number of trees 2 → 5. The first 2 trees are the same. 3 more trees follow.",
            "outputs-3-0-0",
        ),
        (
            ARTICLE,
            ARTICLE.with_settings(max_leaf_nodes=2),
            "Leaf cap 3 → 2. Tree 1 now has a leaf where it asked “Age ≤ 38?”.",
            "outputs-1-0-0",
        ),
        (
            ARTICLE,
            ARTICLE.with_settings(max_delta_step=2.0),
            "Output cap not set → 2. Tree 1 asks the same questions, but leaf A gives −2.0, not −3.3.",
            "outputs-1-0-0",
        ),
        (
            ARTICLE,
            ARTICLE.with_settings(method="forest"),
            "Method Gradient boosting → Random forest. The two models differ from their very first step.",
            "start-1-0-0",
        ),
        (
            XGBOOST,
            XGBOOST.with_settings(gamma=150),
            "gamma 0 → 150. Tree 1 now has a leaf where it asked “Dosage ≤ 15?”.",
            "prune-1-0-0",
        ),
    ],
)
def test_the_line_says_what_was_changed_and_what_that_altered_first(before, now, said, place):
    scenes = compared(before, now)
    assert (line_of(scenes), scenes.part("manifest")["change"]["place"]) == (said, place)


def test_why_it_changed_gives_both_gains_in_both_models():
    scenes = compared(ARTICLE, ARTICLE.with_settings(learning_rate=0.3))
    cells = re.findall("<td.*?>(.*?)</td>", scenes.part("changed/2/0/"))
    assert [*map(text, cells)] == [
        "Age ≤ 65.5?",
        "≈0.2613",
        "0.192",
        "Favorite color = Green?",
        "≈0.2133",
        "0.27",
    ]
    assert scenes.part("changed/1/0/") is None
    tree, trees = (scenes.part("round/2/0")[key] for key in ("tree", "sum"))
    assert tree["nodes"][""]["was"] == "was Age ≤ 65.5?"
    assert [each["isChanged"] for each in trees["trees"]] == [False, True]
    for cut, was in (
        (("Age", "at_most", 20.0), "was ≤ 65.5?"),
        (("Favorite color", "equals", "Red"), "was Age ≤ 65.5?"),
    ):
        lesson = lesson_of(replace(ARTICLE, forced=(ForcedSplit(1, None, "", *cut),)))
        assert (
            tree_part(lesson, Place("outputs", 1), drawing.layout, False, {"": "was Age ≤ 65.5?"})["nodes"][
                ""
            ]["was"]
            == was
        )


@pytest.mark.parametrize(
    ("now", "reason"),
    [
        (replace(ARTICLE, forced=(ForcedSplit(1, None, "", "Age", "at_most", 20.0),)), "Now: your own cut"),
        (ARTICLE.with_settings(min_samples_leaf=2), "Now: the larger gain is not on offer"),
        (replace(ARTICLE, left_out=("Favorite color",)), "A dash marks a question"),
    ],
)
def test_where_the_larger_gain_did_not_win_the_reason_is_given(now, reason):
    said = text(compared(ARTICLE, now).part("changed/1/0/"))
    assert reason in said and "the larger gain wins" not in said


def test_earlier_figures_follow_their_rows_when_one_is_removed():
    before = ARTICLE.with_settings(decimals=None)
    scenes = compared(before, editing.splice_rows(before, 1, 1, 0))
    assert line_of(scenes).startswith("Row 2 removed.")
    earlier = scenes.part("rows/1/0/0")["columns"]["residual:0:0"]["earlier"]
    assert [id for _, id in earlier] == [f"before~residual:0:0:{row}" for row in (1, 3, 4, 5, 6)]


def test_the_ending_compares_held_out_results_and_says_when_the_rows_differ():
    before = example("overfit").with_settings(n_estimators=8)
    scenes = compared(before, before.with_settings(n_estimators=10))
    said, totals = text(scenes.part("end")["steps"][0]["working"]), scenes.part("end")["sum"]["totals"]
    losses = [scenes.lesson.figures.held_out_loss(done).shown.about for done in (8, 10)]
    assert said.startswith("On held-out rows") and "".join(losses) in said and "same rows" not in said
    assert (totals["changed"], totals["earlier"]) == ([9, 10], totals["heights"][:9])
    other = compared(before, before.with_settings(random_state=1)).part("end")
    assert "not measured on the same rows" in other["steps"][0]["working"]


@pytest.mark.parametrize("name", AWKWARD[2:])
def test_users_text_stays_text_in_a_comparison(name):
    before = awkward(name)
    scenes = compared(
        replace(before, forced=()), editing.splice_rows(before, 0, 1, 0).with_settings(min_samples_leaf=2)
    )
    shown = [scenes.part("manifest")["change"]["effect"], scenes.part("end")["steps"][0]["working"]]
    assert not re.search("<img|<b\\b", "".join([*shown, scenes.part("changed/1/0/") or ""]))


def test_a_scene_of_64_leaves_with_its_difference_stays_under_300_kb():
    x = np.random.RandomState(0).normal(size=(2000, 6))
    table = Table.of(
        {f"column {at}": x[:, at] for at in range(6)} | {"y": [f"c{n % 20}" for n in range(2000)]}
    )
    for project in (Project(table, "y"), Project(table, "column 0")):
        before = project.with_settings(n_estimators=1, max_leaf_nodes=48)
        scenes = compared(before, before.with_settings(max_leaf_nodes=64))
        assert len(scenes.part("round/1/0")["tree"]["nodes"]) == 127
        assert len(json.dumps(scenes.answer(["round/1/0"]))) < 300_000
