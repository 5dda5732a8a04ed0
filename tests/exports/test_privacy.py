"""A sheet of marks: what each link and file holds of it, and that each says so truthfully."""

import base64
import gzip
import io
import re
import zipfile
from dataclasses import replace

import pytest

from gbdt_app.exports import export
from gbdt_app.exports.request import ExportRequest
from gbdt_app.locales import Translator, catalogue
from gbdt_app.project import editing, storage
from gbdt_app.project.opening import project_from_reading
from gbdt_app.tables import read_table
from gbdt_engine import Settings
from gbdt_engine._inspect import ForcedSplit
from tests.frames import frame_of
from tests.site_parts import EXPORT_NAMES


def marks(count=10):
    """Each row has a number of hours that no other has, by which it can be found in a file."""
    lines = (
        f"Secret {n},secret{n}@example.org,{7001 + n * 37 % 997},{'yn'[n * n % 7 > 1]}" for n in range(count)
    )
    reading = read_table("\n".join(["Pupil,Contact,Hours,Passed", *lines]).encode())
    return project_from_reading(reading, Settings(n_estimators=2))


def text_of(content):
    """Returns all of a file's text, including that in zip archives and in the slides' compressed parts."""
    if content.startswith(b"\x1f\x8b"):
        return text_of(gzip.decompress(content))
    if content.startswith(b"PK"):
        archive = zipfile.ZipFile(io.BytesIO(content))
        return "".join(text_of(archive.read(name)) for name in archive.namelist())
    packed = re.findall(rb"H4sI[\w+/=]{100,}", content)
    return b"".join([content, *(gzip.decompress(base64.b64decode(each)) for each in packed)]).decode(
        errors="replace"
    )


def test_a_link_holds_only_the_target_and_the_columns_in_use():
    split = ForcedSplit(1, None, "", "Contact", "equals", "secret1@example.org")
    project = replace(marks(), forced=(split,), new_row=(("Pupil", "Secret 2"), ("Hours", 7100.0)))
    linked = storage.from_query(storage.to_query(project))
    assert (linked.table.names, linked.new_row) == (("Hours", "Passed"), (("Hours", 7100.0),))
    assert not re.search("(?i)secret|pupil|contact", storage.to_file(linked).decode())
    assert linked.train().scores[-1].tolist() == project.train().scores[-1].tolist()


@pytest.mark.parametrize("name", EXPORT_NAMES)
def test_only_the_project_file_holds_names_and_addresses(name):
    request = ExportRequest(
        marks(), Translator(), address="https://example.org", students=3, extras=("new_row",)
    )
    assert bool(re.search(r"(?i)secret ?\d", text_of(export(name, request)))) == (name == "project")
    assert f"material.{name}.holds" in catalogue("en")


def test_a_class_set_holds_no_address_even_where_the_model_uses_them():
    project = editing.set_role(marks(), 1, "input")
    text = text_of(export("class_set", ExportRequest(project, Translator(), students=3)))
    assert "Contact" in text and "secret" not in text


@pytest.mark.parametrize(("name", "count"), [("workbook", 500), ("script", 500), ("lab", 400)])
def test_the_files_that_hold_the_table_hold_as_many_rows_as_they_say(name, count):
    project = marks(500)
    hours = {str(int(each)) for each in frame_of(project.table)["Hours"]}
    found = hours.intersection(
        re.findall(r"(?<![\d.])7\d{3}(?!\d)", text_of(export(name, ExportRequest(project, Translator()))))
    )
    assert (
        count - 2 <= len(found) <= count
    )  # the lab's spread may fall on the rows that it takes for each class


@pytest.mark.parametrize("count", [10, 500])
def test_slides_give_the_number_of_rows_that_they_hold(count):
    text = text_of(export("slides", ExportRequest(marks(count), Translator())))
    held = len(set(re.findall(r'"cells":\["(7\d{3})"\],"target"', text)))
    assert held >= min(count, 60)
    assert f"This file holds {'all 10' if count == 10 else f'{held} of the 500'} rows" in text
