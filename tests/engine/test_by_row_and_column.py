"""`round_table`, `contributions` and a model's `repr`."""

from itertools import permutations

import numpy as np
import pytest
from hypothesis import given

from gbdt_engine import InputError, Settings, fit
from gbdt_engine._model import trace_of
from tests.engine.strategies import problems, seeded
from tests.engine.support import ARTICLE, ARTICLE_SETTINGS, VIEWER

BY_HAND = Settings(**ARTICLE_SETTINGS, decimals=1)


def test_a_round_of_the_article_under_the_tables_own_index():
    table = fit(ARTICLE.set_axis(list("abcdef")), "Likes sci-fi", BY_HAND).round_table(1)
    assert list(table.columns) == ["row", "residual", "leaf", "output", "score", "prediction"]
    assert table.loc["d"].tolist() == [4, -0.7, "A", -3.3, -1.9, 0.1]
    assert table["score"].tolist() == [1.8, -0.1, -0.1, -1.9, 1.8, 1.8]


@pytest.mark.parametrize("method", ["classic", "adaboost", "forest"])
def test_several_classes_have_a_line_for_each_row_and_class(method):
    model = fit(ARTICLE, "Favorite color", Settings(method=method, n_estimators=2, max_leaf_nodes=2))
    table = model.round_table(2)
    assert table["class"].tolist() == ["Blue", "Green", "Red"] * 6 and ("weight" in table) == (
        method != "classic"
    )
    assert table["prediction"].to_numpy().reshape(6, 3) == pytest.approx(model.predict_proba(ARTICLE))
    observed = ARTICLE["Favorite color"].to_numpy().repeat(3) == table["class"].to_numpy()
    assert table["residual"].to_numpy() == pytest.approx(
        observed - model.round_table(1)["prediction"].to_numpy()
    )


@pytest.mark.parametrize("n", [0, 3, -1, 1.0, "1", True])
def test_a_round_that_is_not_there(n):
    with pytest.raises(InputError, match="no such round"):
        fit(ARTICLE, "Likes sci-fi", BY_HAND).round_table(n)


def test_the_repr_says_what_was_fitted():
    assert repr(fit(ARTICLE, "Likes sci-fi", BY_HAND)) == (
        "Model(target='Likes sci-fi', task='binary', method='classic', rounds=2, most_leaves=3, rows=6, "
        "columns=3, training_loss=0.146)"
    )


def shapley(trace, cells, k):
    """By the definition: the mean, over every order of the columns, of what each one changes."""
    training = trace.data.values[:, ~trace.held_out]

    def expected(tree, node, known):
        if not (children := tree.children(node)):
            return np.atleast_1d(tree.outputs[node])[k if tree.outputs.ndim > 1 else 0]
        question = tree.splits[tree.nodes[node].split_number].question
        if question.column in known:
            return expected(tree, children[not question.answers(cells)[0]], known)
        counts = [tree.reaches(child, training).sum() for child in children]
        return np.average([expected(tree, child, known) for child in children], weights=counts)

    def score(known):
        outputs = [expected(trees[trace.tree_of(k)], 0, known) for trees in trace.rounds]
        return (
            np.mean(outputs)
            if trace.settings.method == "forest"
            else trace.settings.learning_rate * sum(outputs)
        )

    orders, columns = list(permutations(range(len(cells)))), range(len(cells))
    scores = {known: score(known) for known in {frozenset(order[:n]) for order in orders for n in range(5)}}
    return [
        np.mean([scores[(before := frozenset(o[: o.index(c)])) | {c}] - scores[before] for o in orders])
        for c in columns
    ]


@pytest.mark.parametrize("methods", [(), ("adaboost", "forest")])
def test_contributions_are_shapleys_and_add_up_to_the_score(methods):
    @seeded(40)
    @given(problems(methods=methods))
    def check(problem):
        table, settings = problem
        model = fit(table, "y", Settings(**settings))
        trace, label = trace_of(model), "b" if settings["task"] == "multiclass" else None
        found, k = model.contributions(table, label), 1 if label else 0
        assert list(found.columns) == [*table.columns[:-1], "baseline"]
        assert found.sum(axis=1).to_numpy() == pytest.approx(trace.scores[-1][:, k], abs=1e-9)
        assert found.iloc[0, :-1].tolist() == pytest.approx(
            shapley(trace, trace.data.values[:, :1], k), abs=1e-9
        )
        if settings["decimals"] is None:
            assert found["baseline"].to_numpy() == pytest.approx(
                trace.scores[-1][~trace.held_out, k].mean(), abs=1e-9
            )

    check()


@pytest.mark.parametrize(
    ("target", "label", "code"),
    [
        ("Favorite color", None, "class_needed"),
        ("Favorite color", "Pink", "class_has_no_score"),
        ("Likes sci-fi", "No", "class_has_no_score"),
    ],
)
def test_the_class_must_have_a_score(target, label, code):
    with pytest.raises(InputError) as refusal:
        fit(ARTICLE, target, BY_HAND).contributions(VIEWER.assign(**{"Likes sci-fi": "No"}), label)
    assert refusal.value.code == code
