"""Bytes → text."""

import codecs
import re
from contextlib import suppress

from gbdt_app.tables.options import ENCODINGS
from gbdt_engine import InputError
from gbdt_engine._inspect import Note

# Excel's "Big5" is Microsoft's superset of it; Hong Kong has another.
_CODECS = {"big5": ("cp950", "big5hkscs"), "gbk": ("gb18030",), "gb2312": ("gb18030",)}
_CHARDET_NAMES = {"gb18030": "gb18030", "big5": "big5hkscs", "windows-1252": "cp1252"}
# Both standards put their few thousand everyday characters, and punctuation, in these byte ranges.
_EVERYDAY = {
    "gb18030": re.compile(rb"[\xa1\xa3\xb0-\xd7][\xa1-\xfe]"),
    "big5": re.compile(rb"[\xa1\xa2\xa4-\xc5].|\xc6[\x40-\x7e]", re.DOTALL),
}
# Characters that tables are full of, in both scripts. They settle Big5 against GBK in a tiny file.
_FAMILIAR = frozenset(
    "年月日人名性男女是否高低大小中好重量度率值分成果目特征期天地市品格收入金工用平均面房序等水色型身心生有"
    "数學学數類类別别標标籤签號号價价額额齡龄歲岁時时間间體体長长結结級级層层區区氣气溫温風风壞坏無无費费"
)
_WESTERN = re.compile(r"[^¤¦¨¬¯¶¸]|[ß-öø-ÿ]{2}")
_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_NOT_ASCII = re.compile(r"[^\x00-\x7f]")
_CONTROL = re.compile(r"[\x01-\x08\x0e-\x19\x1c-\x1f]")
# Where a short GBK word lands when it happens to be valid UTF-8: phonetic and historic letters,
# or an accented one on its own.
_UNLIKELY_LETTER = re.compile(r"[\u0180-\u02ff\u0460-\u05cf\u0700-\u07ff]|\b[\u0100-\u017f]\b")
_SAMPLE = 20_000
_FEW_WORDS = 30  # bytes


def decode(data: bytes, encoding: str | None) -> tuple[str, str, list[Note]]:
    """The text, the name of its encoding, and notes."""
    if encoding is not None:
        text = _decode_as(data, encoding)
        if text is None:
            raise InputError("wrong_encoding", encoding=encoding)
        return text, encoding, []
    encoding, sure = _guess(data)
    notes = []
    text = _decode_as(data, encoding)
    if text is None:
        text = data.decode(_codecs(data, encoding)[0], "replace")
        line = text.count("\n", 0, text.find("\ufffd")) + 1
        notes.append(Note("damaged_text", warning=True, encoding=encoding, line=line))
    start = text[:_SAMPLE]
    if len(_CONTROL.findall(start)) > max(1, len(start) // 100):
        raise InputError("not_a_table")
    if not sure:
        example = re.search(r"\w{0,10}[^\x00-\x7f]\w{0,10}", text)
        shown = example[0] if example else ""
        notes.append(Note("encoding_unsure", warning=True, encoding=encoding, text=shown))
    elif encoding != "utf-8":
        notes.append(Note("encoding_guessed", encoding=encoding))
    return text, encoding, notes


def _decode_as(data: bytes, encoding: str) -> str | None:
    for codec in _codecs(data, encoding):
        try:
            return data.decode(codec)
        except UnicodeError:
            continue
        except (LookupError, ValueError):
            raise InputError("unknown_read_option", value=encoding, choices=ENCODINGS) from None
    return None


def _codecs(data: bytes, encoding: str) -> tuple[str, ...]:
    name = encoding.lower()
    if name == "utf-16" and not data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return ("utf-16-be" if data[:_SAMPLE:2].count(0) > data[1:_SAMPLE:2].count(0) else "utf-16-le",)
    return _CODECS.get(name, (name,))


def _guess(data: bytes) -> tuple[str, bool]:
    """An encoding, and whether it is beyond doubt."""
    for mark, encoding in _BYTE_ORDER_MARKS:
        if data.startswith(mark):
            return encoding, True
    fewer, more = sorted((data[:_SAMPLE:2].count(0), data[1:_SAMPLE:2].count(0)))
    if more > max(3 * fewer, 1, len(data[:_SAMPLE]) // 20):
        return "utf-16", True
    text = _decode_as(data, "utf-8")
    if text is not None:
        return ("gb18030", False) if _is_gbk_by_chance(data, text) else ("utf-8", True)
    sample = _foreign_sample(data)
    letters = _NOT_ASCII.findall(sample.decode("utf-8", "replace"))
    if letters.count("\ufffd") * 5 <= len(letters):
        return "utf-8", True
    return _guess_legacy(data, sample)


def _is_gbk_by_chance(data: bytes, text: str) -> bool:
    if len(data) < _SAMPLE and _UNLIKELY_LETTER.search(text) and max(text) < "\u0800":
        with suppress(UnicodeError):
            return _everyday_share(data.decode("gb2312"), "gb18030") == 1
    return False


def _foreign_sample(data: bytes) -> bytes:
    """The different words that are not plain ASCII, since rows of digits would drown them."""
    first = re.search(rb"[\x80-\xff]", data)
    start = max(0, first.start() - 20) if first else 0
    words = re.split(rb"[,;\t\r\n\"]", data[start : start + _SAMPLE * 10])
    return b" ".join(dict.fromkeys(word for word in words if not word.isascii()))[:_SAMPLE]


def _guess_legacy(data: bytes, sample: bytes) -> tuple[str, bool]:
    """A few words are too little for chardet alone, so readings made of rare characters go first."""
    possible = [name for name in _CHARDET_NAMES if _decode_as(data, name) is not None] or [*_CHARDET_NAMES]
    readings = {name: sample.decode(_codecs(data, name)[0], "replace") for name in possible}
    shares = {name: _everyday_share(text, name) for name, text in readings.items()}
    best = max(shares.values())
    likely = sorted(
        (name for name in possible if shares[name] >= best - 0.25), key=lambda name: -shares[name]
    )
    if len(likely) == 1:
        return likely[0], best > 0.75
    chosen = _ask_chardet(sample, likely)
    familiar = [name for name in likely if not _FAMILIAR.isdisjoint(readings[name])]
    level = all(shares[name] == best for name in likely) and "windows-1252" not in likely
    if level and len(familiar) == 1 and chosen not in familiar and len(sample) < _FEW_WORDS:
        return familiar[0], False
    enough_to_judge = len({byte for byte in sample if byte > 0x7F}) > 6
    return chosen, enough_to_judge and shares[chosen] == best > 0.75


def _ask_chardet(sample: bytes, likely: list[str]) -> str:
    """Falls back on the first of `likely`."""
    import chardet

    found = chardet.detect(sample, include_encodings=[_CHARDET_NAMES[name] for name in likely])["encoding"]
    return next((name for name in likely if name == (found or "").lower()), likely[0])


def _everyday_share(text: str, encoding: str) -> float:
    letters = _NOT_ASCII.findall(text)
    if encoding in _EVERYDAY:
        codec = _CODECS.get(encoding, (encoding,))[0]
        usual = sum(
            bool(_EVERYDAY[encoding].fullmatch(letter.encode(codec, "replace"))) for letter in letters
        )
        # A private-use character is far less likely than a rare one.
        usual -= 2 * sum("\ue000" <= letter <= "\uf8ff" for letter in letters)
    else:
        # Western text has an accent or a sign here and there, and rarely two together.
        runs = re.findall(r"[^\x00-\x7f]+", text)
        usual = sum(len(run) for run in runs if _WESTERN.fullmatch(run))
    return usual / max(1, len(letters))
