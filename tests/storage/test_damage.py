"""Bad files and links are refused with a message, and with nothing else."""

import base64
import json
import random
import tracemalloc
import zlib
from pathlib import Path

import pytest

from gbdt_app.locales import LANGUAGES, Translator
from gbdt_app.project.storage import MAX_LINK_CHARS, files, from_file, from_query, looks_like_project, to_file
from gbdt_app.project.storage.schema import LINK_DICTIONARY
from gbdt_app.tables import limits
from gbdt_engine import InputError

FROZEN = Path(__file__).with_name("version_1")
FILE = (FROZEN / "everything.json").read_bytes()
LINK = json.loads((FROZEN / "links.json").read_bytes())["everything"]
JUNK = [None, True, 0, 1, -1, 2, 0.5, 1e308, 5e-324, 10**30, 10**400, float("nan"), float("inf"), [], {}]
JUNK += ["", " ", "\ud800", "kind", "when", "number", "date", "regression", "classic", "is_blank", "yn"]
JUNK += ["2024-02-30", "0001-01-01", "2024-01-01T00:00:00+02:00", "xor", [[1]], {"a": 1}]


def refusal_code(read, given):
    with pytest.raises(InputError) as refusal:
        read(given)
    for language in LANGUAGES:
        assert 0 < len(Translator(language).explain(refusal.value).encode()) < 400
    return refusal.value.code


def packed_as_documented(document):
    compressor = zlib.compressobj(9, wbits=-15, zdict=LINK_DICTIONARY)
    deflated = compressor.compress(document) + compressor.flush()
    return base64.urlsafe_b64encode(zlib.crc32(deflated).to_bytes(4) + deflated).decode().rstrip("=") + ".1"


def edited(old, new):
    assert old.encode() in FILE
    return FILE.replace(old.encode(), new.encode(), 1)


def file_of(rows, columns):
    table = [{"name": str(at), "kind": "number", "values": [0] * rows} for at in range(columns)]
    return json.dumps({"format": "gbdt-lab", "version": 1, "target": "0", "table": table}).encode()


def places(part):
    for key in list(part) if isinstance(part, dict) else range(len(part)):
        yield part, key
        if isinstance(part[key], dict | list):
            yield from places(part[key])


@pytest.mark.parametrize(
    ("old", "new", "code"),
    [
        ('"gbdt-lab"', '"other"', "project_other_json"),
        ('"version": 1', '"version": 3, "added": []', "project_newer"),
        ('"version": 1', '"version": true', "project_bad_part"),
        ('"version": 1', '"version": 1, "version": 1', "project_damaged"),
        ('"target": "kind"', '"target": "gone"', "project_unknown_target"),
        ('"target": "kind",', "", "project_bad_part"),
        ('"learning_rate"', '"learning_rat"', "project_bad_part"),
        ('"learning_rate": 0.5', '"learning_rate": 0', "project_bad_part"),
        ('"positive_class": null', '"positive_class": []', "project_bad_part"),
        ('"name":"id"', '"name":"kind"', "project_repeated_column"),
        ("[1.5,", "[", "project_ragged_column"),
        ("[1.5,", "[NaN,", "project_damaged"),
        ("[1.5,", "[-Infinity,", "project_damaged"),
        ("[1.5,", "[1e999,", "project_bad_part"),
        ("[1.5,", '["1.5",', "project_bad_part"),
        ("[1.5,", "[true,", "project_bad_part"),
        ('"=1+1"', '"\\ud800"', "project_bad_part"),
        ('"2024-01-01"', '"2024-02-30"', "project_bad_part"),
        ('"path": ""', '"path": "left"', "project_bad_part"),
        ('"round": 1', '"round": 0', "project_bad_part"),
    ],
)
def test_a_damaged_file_is_recognised_and_refused(old, new, code):
    assert looks_like_project(edited(old, new))
    assert refusal_code(from_file, edited(old, new)) == code


@pytest.mark.parametrize(
    ("old", "new", "place"),
    [
        ('"target"', '"targt"', "targt"),
        ('"learning_rate"', '"learning_rat"', "settings.learning_rat"),
        ('"learning_rate": 0.5', '"learning_rate": 0', "settings.learning_rate"),
        ('"round": 1', '"round": true', "forced_splits[0].round"),
        ('"kind":"date"', '"kind":"day"', "table[3].kind"),
        ('"2024-01-01"', '"2024-02-30"', "table[3].values"),
    ],
)
def test_the_refusal_names_the_damaged_part(old, new, place):
    with pytest.raises(InputError) as refusal:
        from_file(edited(old, new))
    assert refusal.value.details == {"place": place}


def test_a_file_cut_anywhere_is_recognised_and_refused():
    for length in range(1, len(FILE.rstrip())):
        assert looks_like_project(FILE[:length])
        assert refusal_code(from_file, FILE[:length]) == "project_damaged"


@pytest.mark.parametrize("data", [b"", b"a,b\n1,2\n", b"{a},{b}\n1,2\n", b"format,version\n", b"PK\3\4"])
def test_a_table_is_not_taken_for_a_project(data):
    assert not looks_like_project(data)


def test_a_file_saved_again_by_a_windows_editor():
    text = FILE.decode().replace("\n", "\r\n")
    assert looks_like_project(text.encode("utf-8-sig"))
    assert from_file(text.encode("utf-8-sig")) == from_file(FILE)
    assert looks_like_project(text.encode("utf-16"))
    assert refusal_code(from_file, text.encode("utf-16")) == "project_damaged"


@pytest.mark.parametrize("depth", [15_000, 1_000_000])
def test_deep_nesting(depth):
    assert refusal_code(from_file, b"[" * depth + b"]" * (depth - 1)) == "project_damaged"


@pytest.mark.parametrize(
    ("rows", "columns", "code"),
    [
        (limits.MAX_ROWS + 1, 1, "too_many_rows"),
        (1, limits.MAX_COLUMNS + 1, "too_many_columns"),
        (limits.MAX_CELLS // 100 + 1, 100, "too_many_cells"),
    ],
)
def test_the_table_limits_hold(rows, columns, code):
    assert refusal_code(from_file, file_of(rows, columns)) == code


def test_one_size_limit_holds_for_opening_and_saving(monkeypatch):
    project = from_file(FILE)
    monkeypatch.setattr(files, "MAX_PROJECT_BYTES", 1000)
    assert refusal_code(from_file, FILE) == refusal_code(to_file, project) == "project_too_large"


def refusal_and_peak_bytes(read, given):
    tracemalloc.start()
    try:
        return refusal_code(read, given), tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize(("item", "code"), [(b"[],", "project_damaged"), (b"0.5,", "too_many_cells")])
def test_a_flood_of_values_is_refused_before_it_is_parsed(item, code):
    flood = b'["\\\\","\\"",' + item * 5_000_000 + b"0]"
    found, peak = refusal_and_peak_bytes(from_file, flood)
    assert found == code
    assert peak < 4 * len(flood)


def test_a_link_is_not_unpacked_past_the_cap():
    packed = packed_as_documented(b" " * 5_000_000)
    assert len(packed) <= MAX_LINK_CHARS
    code, peak = refusal_and_peak_bytes(from_query, {"p": packed})
    assert code == "link_too_large"
    assert peak < 2_000_000


def test_a_link_cut_or_altered_anywhere_is_refused():
    for at, character in enumerate(LINK):
        altered = LINK[:at] + ("B" if character == "A" else "A") + LINK[at + 1 :]
        for damaged in (LINK[:at], LINK[:at] + LINK[at + 1 :], altered):
            assert refusal_code(from_query, {"p": damaged}) == "link_damaged"


@pytest.mark.parametrize(
    ("params", "code"),
    [
        ({"p": LINK.replace(".1", ".3")}, "project_newer"),
        ({"p": "A" * MAX_LINK_CHARS + ".1"}, "link_too_large"),
        ({"p": "連結.1"}, "link_damaged"),
        ({"p": packed_as_documented(b"[]")}, "project_damaged"),
        ({"p": packed_as_documented(b'{"target":"y","table":"gone"}')}, "project_unknown_example"),
        ({"example": "\ud800" * 1000}, "project_unknown_example"),
    ],
)
def test_other_bad_links(params, code):
    assert refusal_code(from_query, params) == code


@pytest.mark.slow
def test_a_mutated_document_is_a_usable_project_or_is_refused():
    chance, outcomes = random.Random(0), set()
    for _ in range(800):
        document = json.loads(FILE)
        for _ in range(chance.choice([1, 1, 2])):
            part, key = chance.choice(list(places(document)))
            part[key] = json.loads(json.dumps(chance.choice(JUNK)))
            if chance.random() < 0.1:
                del part[key]
        outcome = "refused"
        try:
            project = from_file(json.dumps(document).encode())
            outcome = "untrainable"
            assert tuple(project.new_cells()) == project.features
            project.train()
            outcome = "trained"
        except InputError:
            pass
        outcomes.add(outcome)
    assert outcomes == {"refused", "untrainable", "trained"}
