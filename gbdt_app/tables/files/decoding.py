"""Decodes a file's bytes, and guesses the encoding where none is given."""

import re

from gbdt_app.tables.files.options import ENCODINGS
from gbdt_engine import InputError
from gbdt_engine._inspect import Note

_UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be")
_GUESSED = ("ascii", *_UNICODE, "big5", "gb18030", "cp932", "cp949", "euc-jp", "cp1252")
# What spreadsheets really write under these names.
_SUPERSETS = {"big5": "cp950", "gbk": "gb18030", "gb2312": "gb18030"}


def decode(data: bytes, chosen: str | None) -> tuple[str, str, list[Note]]:
    """Returns the text, the name of its encoding, and notes."""
    import chardet

    encoding = chosen or chardet.detect(data, max_bytes=len(data) + 1, include_encodings=_GUESSED)["encoding"]
    if encoding is None:
        raise InputError("not_a_table")
    encoding = encoding.lower() if encoding != "ascii" or chosen else "utf-8"
    try:
        text = data.decode(_SUPERSETS.get(encoding, encoding), "replace")
    except (LookupError, ValueError):
        raise InputError("unknown_read_option", value=encoding, choices=ENCODINGS) from None
    notes = []
    if "\ufffd" in text:
        if chosen and 2 * text.count("\ufffd") > len(text) - len(text.encode("ascii", "ignore")):
            raise InputError("wrong_encoding", encoding=encoding)
        line = text.count("\n", 0, text.find("\ufffd")) + 1
        notes.append(Note("damaged_text", warning=True, encoding=encoding, line=line))
    word = None if chosen or encoding in _UNICODE else re.search(r"\w{0,10}[^\x00-\x7f]\w{0,10}", text)
    if word:
        notes.append(Note("encoding_guessed", encoding=encoding, text=word[0]))
    return text, encoding, notes
