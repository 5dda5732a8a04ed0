"""The Playground's pictures and sentences, against the fits that they come from."""

import json
import re
import zlib
from base64 import b64decode
from dataclasses import replace
from itertools import cycle, product
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from gbdt_app.lesson.maths.numbers import percent, short
from gbdt_app.lesson.playground.challenges import CHALLENGES
from gbdt_app.lesson.playground.plane import Mesh, Plane
from gbdt_app.lesson.playground.regions import regions
from gbdt_app.lesson.playground.rivals import SAMPLES, contenders, rivals_view
from gbdt_app.lesson.playground.rounds import rounds_view
from gbdt_app.lesson.playground.shades import LEVELS
from gbdt_app.lesson.playground.slicing import best_columns
from gbdt_app.lesson.rules import Rules
from gbdt_app.locales import LANGUAGES, Translator, catalogue
from gbdt_app.project.examples import example
from gbdt_app.project.examples.patterns import PATTERNS, Recipe
from gbdt_app.project.examples.points import with_point, without_point
from gbdt_app.render.playground import packed
from gbdt_engine import InputError, fit
from gbdt_engine._inspect import TreeReplay, train
from tests.frames import frame_of
from tests.samples import PROJECTS, samples

T = Translator()
METHODS = ["classic", "xgboost", "adaboost", "forest"]
CHALLENGE = {each.name: each for each in CHALLENGES}


def pictured(project, columns=None, output=0, is_held=False, t=T):
    trace = project.train()
    held = project.new_values(trace.data) if is_held else None
    plane = Plane(Rules(trace.data, t), columns or best_columns(trace), held)
    return trace, rounds_view(trace, plane, output, t)


def behind_dots(view, cells):
    x, y = (np.searchsorted(edges[1:-1], at) for edges, at in zip(view.edges, view.dots[1:], strict=True))
    return cells.reshape(len(view.edges[1]) - 1, -1)[y, x]


def leaf_under(tree, x, y):
    [leaf] = (
        each for each in tree.leaves if any(a < x <= b and c < y <= d for a, b, c, d in each.rectangles)
    )
    return leaf


@pytest.mark.parametrize("name", samples())
def test_any_model_has_a_picture_of_every_round_that_its_leaves_cover(name):
    project = PROJECTS[name]
    for columns, language in zip(([0], [0, 1])[: len(project.features)], cycle(LANGUAGES)):
        trace, view = pictured(project, columns, t=Translator(language))
        frames = json.loads(zlib.decompress(b64decode(packed(view))))["frames"]
        assert [frame["round"] for frame in frames] == list(range(len(trace.scores)))
        for frame in frames[1:]:
            sides = np.array([each for leaf in frame["tree"]["leaves"] for each in leaf["rectangles"]])
            assert (sides[:, 1] - sides[:, 0]) @ (sides[:, 3] - sides[:, 2]) == pytest.approx(100 * 100)


@pytest.mark.parametrize("method", METHODS)
def test_the_picture_shows_the_model_and_what_each_tree_saw_and_added(method):
    trace, view = pictured(Recipe(size=80).project().with_settings(method=method, n_estimators=4))
    for frame in view.frames[1:]:
        number, replay = frame.round, TreeReplay(trace, frame.round)
        seen = replay.drawn  # a held-out row may lie right on a cut
        shown = behind_dots(view, frame.cells) // LEVELS
        assert (shown == trace.classify(trace.scores[number]))[seen].all()

        amounts = {"adaboost": trace.weights[number - 1], "forest": replay.counts}.get(method)
        amounts = np.abs(trace.residuals(number - 1)[:, 0]) if amounts is None else amounts
        assert ((frame.sizes >= 0) == seen).all()
        assert frame.sizes[seen] == pytest.approx(
            amounts[seen] * frame.sizes.max() / amounts[seen].max(), abs=1.1
        )

        labels = np.array([leaf_under(frame.tree, *at).label for at in zip(*view.dots[1:], strict=True)])[
            seen
        ]
        now, before = (trace.scores[n][seen, 0] for n in (number, number - 1))
        if method == "adaboost":
            assert ((labels == "1") == (now > before)).all()
            assert short(replay.tree.say) in frame.title
        elif method == "forest":
            own = number * now - (number - 1) * before
            assert [float(each[:-1]) for each in labels] == pytest.approx(
                100 * np.maximum(own, 1 - own), abs=0.51
            )
        else:
            assert [float(each.replace("−", "-")) for each in labels] == pytest.approx(now - before, rel=0.05)


def test_over_one_column_the_heights_are_predictions_residuals_and_steps():
    trace, view = pictured(example("li-hang"))
    frame, cell = view.frames[2], np.searchsorted(view.edges[0], view.dots.across) - 1
    assert frame.curve[cell] == pytest.approx(view.up.place(trace.scores[2][:, 0]))
    assert frame.heights == pytest.approx(frame.up.place(trace.residuals(1)[:, 0]))
    assert frame.tree.steps[1] == pytest.approx(frame.up.place(np.array([-0.52, 0.22])))
    assert view.frames[0].curve.max() < 0  # the start, 0, is far under the rows, and is not drawn among them


def test_held_columns_give_the_public_models_predictions():
    project = example("penguins").with_settings(n_estimators=3)
    _, view = pictured(project, [1, 0], is_held=True)
    middles = (view.edges[0][1:] + view.edges[0][:-1]) / 200
    lengths = view.across.low + middles * (view.across.high - view.across.low)
    axes = {"island": [text for _, text in view.up.ticks], "bill_length_mm": lengths}
    grid = pd.MultiIndex.from_product(axes.values(), names=list(axes)).to_frame(index=False)
    grid = grid.assign(**{name: cell for name, cell in project.new_cells().items() if name not in axes})
    expected = (
        fit(frame_of(project.table), project.target, project.settings).predict_proba(grid).argmax(axis=1)
    )
    assert (view.frames[3].cells // LEVELS == expected).all()


def test_every_penguin_species_has_its_region_and_the_exceptions_are_counted():
    trace, view = pictured(example("penguins"))
    species = trace.data.class_of_row[view.dots.rows]
    for frame in view.frames[1:]:
        shown = behind_dots(view, frame.cells) // LEVELS
        assert all((shown[species == each] == each).mean() > 0.8 for each in range(3))
    differing = (shown != trace.classify(trace.scores[-1])[view.dots.rows]).sum()
    assert f"at {differing} dots. 342 of 344 rows" in view.caveats


@pytest.mark.parametrize(
    ("pattern", "method"), [each for each in product(PATTERNS, METHODS) if each != ("sine", "adaboost")]
)
def test_what_is_said_of_each_round_is_true_of_the_losses(pattern, method):
    project = Recipe(pattern, 100).project().with_settings(method=method, n_estimators=20)
    trace, view = pictured(project)
    best = trace.held_out_losses.argmin()
    verdict = {0: "From the start", len(trace.rounds): "Not yet"}.get(best, f"After round {best}:")
    if method == "forest":  # whose dips are chance, so no round is called the best
        verdict, best = "It levels off.", len(trace.rounds)
    assert view.losses.verdict.startswith(verdict)
    for frame in view.frames[1:]:
        ends = [
            each[frame.round - 1 : frame.round + 1] for each in (trace.training_losses, trace.held_out_losses)
        ]
        fell = tuple(short(after).number < short(before).number for before, after in ends)
        expected = {
            (True, True): "on held-out rows too",
            (True, False): "only the training rows",
            (False, True): "only the held-out rows",
            (False, False): "does not help",
        }[fell]
        assert frame.headline.endswith(
            f"not beat round {best}" if fell[1] and frame.round > best else expected
        )
        assert ("Training loss falls" in frame.change, "Held-out loss falls" in frame.change) == fell
        assert all(short(after).about in frame.change for _, after in ends)


def test_an_early_end_is_explained():
    assert "no better than chance" in pictured(PROJECTS["adaboost-chance"])[1].losses.verdict
    assert "weighted error is 0" in pictured(PROJECTS["adaboost-perfect"])[1].losses.verdict


def test_a_thousand_trees_make_a_small_delivery_that_has_the_best_round():
    trace, view = pictured(Recipe().project().with_settings(n_estimators=1000, learning_rate=0.02))
    assert {1, trace.best_round, 1000} <= {frame.round for frame in view.frames}
    assert len(view.losses.lines[1]) == 1001 and len(packed(view)) < 150_000


@pytest.mark.parametrize(
    ("pattern", "peer"), [("moons", DecisionTreeClassifier), ("sine", DecisionTreeRegressor)]
)
def test_one_big_tree_is_a_plain_tree(pattern, peer):
    project = Recipe(pattern).project()
    data = project.dataset()
    trace = train(data, replace(contenders(data, project.settings)["tree"], max_leaf_nodes=8))
    x, y = data.values.T[~trace.held_out], data.observed[~trace.held_out, 0]
    ours = trace.classify(trace.scores[1]) if data.classes else trace.scores[1][:, 0]
    assert ours[~trace.held_out] == pytest.approx(peer(max_leaf_nodes=8, random_state=0).fit(x, y).predict(x))


@pytest.mark.parametrize("pattern", PATTERNS)
def test_the_rivals_verdict_names_the_extremes_of_figures_worked_out_again(pattern):
    project = Recipe(pattern, 100).project().with_settings(n_estimators=8)
    frame, data = frame_of(project.table), project.dataset()
    view = rivals_view(data, range(len(data.features)), project.settings, None, T)
    shown = percent if data.classes else lambda value: short(value).about
    variances, errors = {}, {}
    for rival, settings in zip(view.rivals, contenders(data, project.settings).values(), strict=True):
        models = [fit(frame, "y", replace(settings, random_state=seed)) for seed in range(SAMPLES)]
        answers = [np.asarray(model.predict(frame), float) for model in models]
        misses = [
            np.abs(each - frame.y)[~drawn].mean() for each, drawn in zip(answers, view.drawn, strict=True)
        ]
        variances[rival.name] = np.var(answers, axis=0, ddof=1).mean()
        errors[rival.name] = np.mean(misses)
        assert rival.variance.endswith(short(variances[rival.name]).about) and rival.error.endswith(
            shown(np.mean(misses))
        )
    most, least = view.verdict.split(" Least ")
    assert max(variances, key=variances.get) in most and min(variances, key=variances.get) not in most
    assert min(errors, key=errors.get) in least and max(errors, key=errors.get) not in least
    assert len(view.rivals) == (4 if data.classes else 3)


@pytest.mark.parametrize(
    ("name", "columns"), [("penguins", [0, 1]), ("messy", [1]), ("overshoot-three-classes", [0])]
)
def test_the_rivals_take_any_table_on_the_pictured_columns_alone(name, columns):
    project = PROJECTS[name]
    view = rivals_view(project.dataset(), columns, project.settings, None, T)
    assert ("see only" in view.caption) == (len(columns) < len(project.features))
    assert len(json.loads(zlib.decompress(b64decode(packed(view))))["drawn"]) == SAMPLES


def tried(name, **settings):
    return CHALLENGE[name].outcome(CHALLENGE[name].start.with_settings(**settings).train(), T)


@pytest.mark.parametrize(
    ("name", "solution"),
    [
        ("overfit", {"max_leaf_nodes": 8, "n_estimators": 100}),
        ("tame", {"max_leaf_nodes": 4, "learning_rate": 0.3}),
        ("xor", {"max_leaf_nodes": 4}),
    ],
)
def test_each_challenge_starts_unmet_and_can_be_met_on_its_own_rows(name, solution):
    assert not tried(name).is_met and tried(name, **solution).is_met
    assert "judged on the rows" in tried(name, **solution, validation_fraction=0).text
    assert [each.name for each in CHALLENGES if each.is_open_in(CHALLENGE[name].start)] == [name]


def test_overshooting_is_not_overfitting():
    assert "overshooting" in tried("overfit", learning_rate=10).text


@pytest.mark.parametrize("method", METHODS)
def test_stumps_never_solve_xor_for_the_reason_given(method):
    trace = CHALLENGE["xor"].start.with_settings(method=method, n_estimators=200, learning_rate=1).train()
    is_met, text = CHALLENGE["xor"].outcome(trace, T)
    assert not is_met and "Stumps cannot" in text
    [[left_low, left_high, right_low, right_high]] = trace.ensemble.final_scores(
        np.array([[-1.0, -1, 1, 1], [-1, 1, -1, 1]])
    ).T
    assert left_high - left_low == pytest.approx(right_high - right_low)


@pytest.mark.parametrize("pattern", ["moons", "sine"])
def test_a_click_changes_one_point_and_at_most_one_other_changes_sides(pattern):
    def sides(project):
        rows, held_out = frame_of(project.table).to_numpy().tolist(), project.train().held_out
        return {tuple(row): is_held_out for row, is_held_out in zip(rows, held_out, strict=True)}

    project = Recipe(pattern, 60).project().with_settings(n_estimators=1)
    for click in range(12):
        before = sides(project)
        point = (9 + click, 0.25, click % 2)[: len(project.table.names)] if click < 8 else list(before)[click]
        project = (with_point if click < 8 else without_point)(project, point)
        after = sides(project)
        assert set(before) ^ set(after) == {point} and not after.get(point)
        assert sum(before[row] != after[row] for row in set(before) & set(after)) <= 1


def test_the_last_point_of_a_class_stays():
    project = Recipe(size=4).project().with_settings(validation_fraction=0)
    first, second = frame_of(project.table).query("y == 1").to_numpy()
    with pytest.raises(InputError) as refusal:
        without_point(without_point(project, first), second)
    assert refusal.value.code == "one_class"


def test_every_word_that_the_browser_names_exists():
    code = "".join(
        file.read_text("utf-8") for file in Path(__file__).parents[2].glob("gbdt_app/web/playground/*.js")
    )
    named = {a or b for a, b in re.findall(r'say\("(\w+)"|words\.(\w+)', code)}
    assert len(named) > 7 and {f"playground.say.{name}" for name in named} <= set(catalogue("en"))


def test_a_leaf_too_thin_to_see_gets_no_label():
    mesh = Mesh(np.array([0.0, 50, 50, 100]), np.array([0.0, 50, 100]), np.empty((2, 6)))
    found = regions(mesh, np.array([[1, 1, 1], [1, 2, 1]]), {1: "A", 2: "B"})
    assert [each.middle for each in found] == [(50, 50), None]
