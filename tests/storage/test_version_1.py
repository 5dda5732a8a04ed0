"""Files and links that people already have. If a test here fails, mend the code and not the fixture."""

import hashlib
import json
from pathlib import Path

import pytest

from gbdt_app.project.examples import EXAMPLES, example
from gbdt_app.project.storage import from_file, from_query
from gbdt_app.project.storage.schema import DEFAULT_SETTINGS, LINK_DICTIONARY
from gbdt_app.project.storage.writing import choices_of, columns_of

FROZEN = Path(__file__).with_name("version_1")
LINKS = json.loads((FROZEN / "links.json").read_bytes())
GALLERY = {
    "article": "b60f5481f45a2680",
    "article-zh-Hant": "3e69eabfef38bcd3",
    "article-zh-Hans": "d3c0d95094792f79",
    "weight": "79def53d050ab5a1",
    "li-hang": "aed38c35673b575e",
    "xgboost-regression": "7baeaf795cc39fec",
    "xgboost-classification": "6454c39ad4e04383",
    "xor": "382febf86652db24",
    "penguins": "f337ebe806243e0b",
    "overfit": "193d046506b04e6c",
    "li-hang-adaboost": "cf17dfd4f81bdc98",
    "outlier": "8043738866b8d3a5",
}


def digest(value):
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:16]


def new_row_probabilities(project):
    trace = project.train()
    values = project.new_values(trace.data)
    return trace.probabilities(trace.ensemble.final_scores(values))[0].tolist()


def test_the_article_file_gives_the_article_figures():
    project = from_file((FROZEN / "article.json").read_bytes())
    assert project.train().predictions(1)[:, 0].tolist() == [0.9, 0.5, 0.5, 0.1, 0.9, 0.9]
    assert new_row_probabilities(project) == [0.1, 0.9]


def test_the_link_to_the_article_in_exact_arithmetic():
    project = from_query({"p": LINKS["article_exact"]})
    assert new_row_probabilities(project)[1] == pytest.approx(0.908796, abs=5e-7)


def test_the_file_and_the_link_that_use_every_part_of_the_format():
    project = from_file((FROZEN / "everything.json").read_bytes())
    assert from_query({"p": LINKS["everything"]}) == project
    assert project.features == ('size 6"', "顏色", "when")
    trace = project.train()
    assert sum(split.forced for trees in trace.rounds for tree in trees for split in tree.splits) == 2
    losses = [1.082195530039, 0.786355524061, 0.597862873573, 0.427015076725]
    assert trace.training_losses.tolist() == pytest.approx(losses, abs=1e-12)
    probabilities = [0.228642724014, 0.171248911048, 0.600108364938]
    assert new_row_probabilities(project) == pytest.approx(probabilities, abs=1e-12)


def test_what_links_leave_unsaid_never_changes():
    assert digest([DEFAULT_SETTINGS, LINK_DICTIONARY.decode()]) == "d242ad0ccb97fedf"


def test_the_examples_that_links_name_never_change():
    projects = {name: example(name) for name in EXAMPLES}
    assert {name: digest([choices_of(p), columns_of(p.table)]) for name, p in projects.items()} == GALLERY
