"""A CSV that is safe to open in a spreadsheet."""

import csv
import datetime as dt
import io
import re

import pandas as pd

from gbdt_app.tables.cells import as_text

# Where the list separator is a semicolon, a spreadsheet starts a new cell after one.
_FORMULA_START = r"""(?=[\s"]*[=+\-@＝＋－＠])"""
_UNGUARDED = re.compile(rf"(^|;){_FORMULA_START}")
_GUARDED = re.compile(rf"(^|;)'{_FORMULA_START}")
_NEGATIVE_NUMBER = re.compile(r"-\d+(\.\d+)?(e[+-]?\d+)?", re.ASCII | re.IGNORECASE)


def to_csv(frame: pd.DataFrame) -> bytes:
    """UTF-8 with the byte-order mark that Excel needs. The index is not written."""
    output = io.StringIO()
    writer = csv.writer(output)
    writer.writerow(map(_field, frame.columns))
    values = frame.astype(object).where(frame.notna(), "")
    writer.writerows(map(_field, row) for row in values.to_numpy().tolist())
    return output.getvalue().encode("utf-8-sig", "replace")


def date_text(moment: dt.datetime) -> str:
    return moment.isoformat(" ", "seconds").removesuffix(" 00:00:00")


def unguard(text: str) -> str:
    """Takes off the apostrophe that `to_csv` adds, so that a download reads back as it was."""
    return _GUARDED.sub(r"\1", text) if "'" in text else text


def _field(value: object) -> str:
    if isinstance(value, float) and abs(value) != float("inf"):
        return as_text(float(value))
    text = date_text(value) if isinstance(value, dt.datetime) else str(value)
    return text if _NEGATIVE_NUMBER.fullmatch(text) else _UNGUARDED.sub(r"\1'", text)
