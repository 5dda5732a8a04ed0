"""Whatever comes in, the answer is a sound table or a refusal that can be put into words."""

import re
import tomllib
from pathlib import Path
from string import Formatter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gbdt_app import tables
from gbdt_app.locales import LANGUAGES, LOCALES, Translator
from gbdt_app.tables import ENCODINGS, KINDS, SEPARATORS, ReadOptions, Table, read_new_rows, read_table
from gbdt_app.tables.values import DTYPES
from gbdt_engine._errors import InputError
from tests.frames import frame_of

SEEDED = settings(max_examples=300, derandomize=True, deadline=None, database=None)
LIKE = Table.of({"a": [1], "column 2": ["x"], "y": [0]})

cells = st.sampled_from(
    [
        *[
            "",
            " ",
            "a",
            "A",
            "y",
            "NA",
            "-",
            "年",
            "Total",
            "column 2",
            '"',
            "'",
            "|",
            "---",
            "sep=;",
            "\0",
            "\n",
        ],
        *[
            "0",
            "1",
            "1,234",
            "1.5",
            "1,5",
            "1e999",
            "5%",
            "$5",
            "3 kg",
            "01/02/2024",
            "2024-01-31",
            "31/01/24",
        ],
    ]
) | st.text(max_size=3)
near_tables = st.builds(
    lambda rows, separator, encoding: "\n".join(map(separator.join, rows)).encode(encoding, "replace"),
    st.integers(1, 4).flatmap(
        lambda width: st.lists(st.lists(cells, min_size=width - 1, max_size=width), max_size=8)
    ),
    st.sampled_from([",", ";", "\t", "|", " ", "  "]),
    st.sampled_from(ENCODINGS),
)
any_options = st.just(ReadOptions()) | st.builds(
    ReadOptions,
    encoding=st.none() | st.sampled_from(ENCODINGS),
    separator=st.none() | st.sampled_from(SEPARATORS),
    header=st.none() | st.booleans(),
    skip_rows=st.none() | st.integers(-1, 3),
    kinds=st.sampled_from([(), *((("column 1", kind),) for kind in KINDS)]),
)


def assert_sound(read):
    try:
        reading = read()
    except InputError as refusal:
        told = [refusal]
    else:
        told, table = reading.notes, getattr(reading, "table", None) or Table.of(frame_of(reading))
        assert len(table) > 0
        assert len(set(table.names)) == len(table.names) > 0
        assert [str(dtype) for dtype in frame_of(table).dtypes] == [
            DTYPES[table.kind(n)] for n in table.names
        ]
        assert not np.isinf(frame_of(table).select_dtypes("number").to_numpy()).any()
    for language in LANGUAGES:
        assert all("\n" not in Translator(language).explain(item) for item in told)


@SEEDED
@given(st.sampled_from([b"", b"", b"\xff\xfe", b"\xef\xbb\xbf", b"PK\x03\x04"]), st.binary(max_size=200))
def test_arbitrary_bytes(start, rest):
    assert_sound(lambda: read_table(start + rest))


@SEEDED
@given(near_tables, any_options)
def test_almost_tables(data, options):
    assert_sound(lambda: read_table(data, "", options))
    assert_sound(lambda: read_new_rows(data, "", LIKE, ["a", "column 2"], options))


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_code_has_a_message(language):
    source = "".join(path.read_text("utf-8") for path in Path(tables.__file__).parent.rglob("*.py"))
    messages = tomllib.loads((LOCALES / language / "tables.toml").read_text("utf-8"))
    assert set(re.findall(r'(?:InputError\(\s*|"refusal": )"(\w+)"', source)) == set(messages["error"])
    assert set(re.findall(r'(?:Note|_warn)\(\s*"(\w+)"', source)) <= set(messages["note"])


@pytest.mark.parametrize("language", ["zh-Hant", "zh-Hans"])
def test_translations_have_the_english_keys_and_placeholders(language):
    def placeholders(language):
        messages = tomllib.loads((LOCALES / language / "tables.toml").read_text("utf-8"))
        return {
            (section, code): {name for _, name, _, _ in Formatter().parse(text) if name}
            for section, texts in messages.items()
            for code, text in texts.items()
        }

    assert placeholders(language) == placeholders("en")
