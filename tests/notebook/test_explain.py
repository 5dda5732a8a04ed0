"""`explain` on a table or on a model of ours."""

import gzip
import html
import re
import subprocess
import sys
from base64 import b64decode

import pytest
from pptx import Presentation

from gbdt_app import explain
from gbdt_app.project.examples import example
from gbdt_engine import InputError, Settings, fit
from tests.engine.support import ARTICLE, ARTICLE_SETTINGS, VIEWER
from tests.frames import frame_of

SETTINGS, TARGET = Settings(**ARTICLE_SETTINGS, decimals=1), "Likes sci-fi"


def test_the_notebooks_frame_and_the_saved_file_hold_one_lesson(tmp_path):
    lesson = explain(ARTICLE, TARGET, settings=SETTINGS, lang="zh-TW")
    lesson.save(tmp_path / "talk.html")
    shown, saved = lesson._repr_html_(), (tmp_path / "talk.html").read_bytes()
    assert gzip.decompress(b64decode(re.search(r'atob\("(.+?)"', html.unescape(shown))[1])) == saved
    assert b'<html lang="zh-Hant">' in saved and len(shown) < 2_500_000
    assert lesson.model.decision_function(VIEWER) == [2.3] and repr(lesson.model) in repr(lesson)


def test_a_lesson_is_saved_as_a_deck(tmp_path):
    explain(ARTICLE, TARGET, SETTINGS, lang="en", rounds=1).save(tmp_path / "talk.PPTX")
    titles = [slide.shapes.title.text for slide in Presentation(tmp_path / "talk.PPTX").slides]
    assert titles[-3:] == ["Take a small step", "The whole model is a sum", "Predict a new row"]


def test_a_model_of_ours_is_explained_on_its_own_rows():
    model, x, y = fit(ARTICLE, TARGET, SETTINGS), ARTICLE.drop(columns=TARGET), ARTICLE[TARGET]
    assert (
        explain(model).model is explain(model, x, y).model is explain(model, X=x, y=y.tolist()).model is model
    )
    with pytest.raises(InputError, match="other rows"):
        explain(model, x[::-1], y[::-1])


@pytest.mark.parametrize(
    ("rounds", "shown"), [(None, [1, 2, 3, 9]), (4, [4]), ("1-2, 7", [1, 2, 7]), (range(3, 5), [3, 4])]
)
def test_the_rounds_to_show(rounds, shown):
    assert explain(ARTICLE, TARGET, Settings(n_estimators=9), rounds=rounds)._rounds == shown


def test_of_large_trees_fewer_rounds_are_shown_unasked():
    frame = frame_of(example("penguins").table)
    assert explain(frame, "species", Settings(n_estimators=5, max_leaf_nodes=24))._rounds in (
        [1, 5],
        [1, 2, 5],
    )


@pytest.mark.parametrize(
    ("attempt", "words"),
    [
        (lambda: explain(ARTICLE, "Height", lang="en"), "The table has no column “Height”"),
        (lambda: explain(ARTICLE, TARGET, SETTINGS, rounds=[3], lang="zh-Hans"), "3"),
        (lambda: explain(ARTICLE, TARGET, lang="fr"), "zh-Hant"),
        (lambda: explain(ARTICLE, TARGET, SETTINGS, lang="en").save("talk.pdf"), "must end in one of: .html"),
    ],
)
def test_a_refusal_is_put_into_words(attempt, words):
    with pytest.raises(InputError) as refusal:
        attempt()
    assert words in refusal.value.__notes__[0]


@pytest.mark.slow
def test_it_imports_neither_streamlit_nor_another_booster():
    code = """import sys, pandas, gbdt_app
assert "plotly" not in sys.modules
gbdt_app.explain(pandas.DataFrame({"x": [1, 2], "y": [0, 1]}), "y", rounds=1)._repr_html_()
print({"streamlit", "sklearn", "xgboost", "lightgbm", "pptx"} & set(sys.modules))"""
    assert (
        subprocess.run([sys.executable, "-c", code], capture_output=True, check=True).stdout.strip()
        == b"set()"
    )
