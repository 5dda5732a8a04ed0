"""The controls that override each guess about how to read a file."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from gbdt_app.lesson.blocks import Text
from gbdt_app.locales import Translator
from gbdt_app.locales.names import short_name
from gbdt_app.session.actions.files import NOT_SET, REMEDIES, WhichFile
from gbdt_app.session.pages.widgets import Box, Button, Input, Widget
from gbdt_app.session.state import Session
from gbdt_app.tables import BLANKS, ENCODINGS, SEPARATORS, NewRows, Reading, ReadOptions
from gbdt_app.tables.notation.spelling import DATE_ORDERS, DECIMAL_MARKS

_CHOICES: dict[str, Sequence[Any]] = {
    "encoding": ENCODINGS,
    "separator": tuple(SEPARATORS),
    "header": (True, False),
    "decimal": DECIMAL_MARKS,
    "date_order": DATE_ORDERS,
}


def refusal(session: Session) -> list[Widget]:
    """Says why the last file could not be opened, with the controls that could change that."""
    if session.failed_upload is None:
        return []
    t, (upload, error) = session.t, session.failed_upload
    said = [t("data.failed_upload", name=upload.name or t("shelf.pasted")), t.explain(error)]
    dismiss = Button("dismiss", t("data.dismiss"), {"do": "dismiss", "what": "failed_upload"})
    return [
        Box([Text(t.sentences(said), "warning"), dismiss], layout="line", is_centred=True),
        *option_controls(t, "failed", upload.options, None, REMEDIES.get(error.code, ())),
    ]


def summary(t: Translator, reading: Reading | NewRows) -> str:
    """Returns the main guesses about a file, as the title of its controls."""
    assumed = reading.assumed
    facts = [short_name(assumed.sheet)] if assumed.sheet else []
    if assumed.encoding and assumed.separator:
        facts = [assumed.encoding.upper(), t(f"reading.separator_{assumed.separator}")]
    header = t("reading.with_header" if assumed.header else "reading.without_header")
    return t("panel.reading", facts=[*facts, header])


def option_controls(
    t: Translator,
    file: WhichFile,
    options: ReadOptions,
    reading: Reading | NewRows | None,
    fields: Sequence[str],
) -> list[Widget]:
    """Shows what was assumed; changing one option leaves the others to be guessed again."""
    return [Box([*_controls(t, file, options, reading, fields)])] if fields else []


def _controls(
    t: Translator,
    file: WhichFile,
    options: ReadOptions,
    reading: Reading | NewRows | None,
    fields: Sequence[str],
) -> Iterator[Input]:
    def control(kind: Any, value: Any, key: str = "", **details: Any) -> Input:
        action = {"do": "set_read_option", "file": file, "field": field}
        return Input(kind, f"{file}-{key or field}", t(f"reading.{field}"), value, action, **details)

    for field in fields:
        value = getattr(reading.assumed if reading else options, field)
        if field == "skip_rows":
            yield control("number", value or 0, "skip", limits={"min": 0, "step": 1}, width=170)
        elif field == "blanks":
            words = [*(BLANKS if value is None else value)]
            offered = {word: word for word in (*BLANKS, "None", "-", *words)}
            yield control("words", words, options=offered, placeholder=t("word.none"))
        elif field == "sheet":
            if reading and reading.sheets:
                yield control("select", value, options={name: name for name in reading.sheets}, width=170)
        elif value is not None or reading is None or field == "decimal":
            shown, width = NOT_SET if value is None else value, 240 if field == "encoding" else 170
            yield control("select", shown, options=_labels(t, field, shown), width=width)


def _labels(t: Translator, field: str, value: Any) -> Mapping[Any, str]:
    def label(option: Any) -> str:
        if option == NOT_SET:
            return t("reading.guess")
        if field == "encoding":
            return t(f"encoding.{option}") if option in ENCODINGS else str(option).upper()
        return t(f"reading.{field}_{option}".lower())

    return {option: label(option) for option in (NOT_SET, *_CHOICES[field], value)}
