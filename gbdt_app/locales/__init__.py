"""The message catalogue, with dotted keys and `{named}` placeholders.

Shared messages are in `<language>/*.toml`, and a method's own are in its folder, as
`messages/<language>.toml`.
"""

import os
import string
import tomllib
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from gbdt_app.locales.names import short_name, without_direction_controls
from gbdt_engine import InputError
from gbdt_engine._inspect import Note

LANGUAGES = {"en": "English", "zh-Hant": "繁體中文", "zh-Hans": "简体中文"}
LOCALES = Path(__file__).parent
# The placeholders of a note or an error that hold the name of a column, a class or a table.
_NAMES = ("column", "columns", "target", "label", "classes", "name", "names")


@dataclass(frozen=True)
class Phrase:
    """An argument that is itself a catalogue entry."""

    key: str


@dataclass(frozen=True)
class Translator:
    """Puts messages into one language. The result is plain text, never markup."""

    language: str = "en"
    overrides: tuple[str, ...] = ()  # sections whose messages take the place of those with the same keys

    def __call__(self, key: str, /, **arguments: Any) -> str:
        texts = {name: self._as_text(value) for name, value in arguments.items()}
        text = self.template(key)
        return _FORMATTER.vformat(text, (), texts) if "|" in text else text.format_map(texts)

    def template(self, key: str) -> str:
        entries = catalogue(self.language)
        for section in self.overrides:
            if override := entries.get(f"{section}.{key}"):
                return override
        return entries[key]

    def section(self, name: str) -> dict[str, str]:
        """Returns a section's templates by their keys within it, for a script in the browser to fill in."""
        keys = (key for key in catalogue(self.language) if key.startswith(f"{name}."))
        return {key.removeprefix(f"{name}."): self.template(key) for key in keys}

    def explain(self, message: Note | InputError) -> str:
        section = "note" if isinstance(message, Note) else "error"
        names = {key: _shortened(value) for key, value in message.details.items() if key in _NAMES}
        return self(f"{section}.{message.code}", **message.details | names)

    def sentences(self, sentences: Iterable[str]) -> str:
        return self("sentence_separator").join(sentences)

    def _as_text(self, value: Any) -> Any:
        if isinstance(value, Phrase):
            return self(value.key)
        if isinstance(value, list | tuple):
            return self("list_separator").join(str(self._as_text(item)) for item in value)
        return without_direction_controls(value) if isinstance(value, str) else value


def _shortened(value: Any) -> Any:
    if isinstance(value, list | tuple):
        return [*map(_shortened, value)]
    return short_name(value) if isinstance(value, str) else value


class _PluralFormatter(string.Formatter):
    """Adds `{count:# row|# rows}`: the first form for 1, else the second, with # for the number."""

    def format_field(self, value: Any, format_spec: str) -> str:
        if "|" not in format_spec:
            return format(value, format_spec)
        one, many = format_spec.split("|")
        return (one if value == 1 else many).replace("#", f"{value:,}")


_FORMATTER = _PluralFormatter()


@cache
def catalogue(language: str) -> dict[str, str]:
    files = sorted(
        [*LOCALES.glob(f"{language}/*.toml"), *LOCALES.parent.glob(f"methods/*/messages/{language}.toml")]
    )
    return {key: text for file in files for key, text in _flatten(tomllib.loads(file.read_text("utf-8")))}


def _flatten(section: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, str]]:
    for name, entry in section.items():
        if isinstance(entry, str):
            yield prefix + name, entry
        else:
            yield from _flatten(entry, f"{prefix}{name}.")


def language_for(locale: str | None) -> str:
    """Returns the best of our languages for a browser or POSIX locale such as `zh-TW` or `zh_CN.UTF-8`."""
    parts = (locale or "").lower().split(".")[0].replace("_", "-").split("-")
    if parts[0] != "zh":
        return "en"
    traditional = "hans" not in parts and not {"hant", "tw", "hk", "mo"}.isdisjoint(parts)
    return "zh-Hant" if traditional else "zh-Hans"


def system_language() -> str:
    return language_for(os.environ.get("LC_ALL") or os.environ.get("LC_MESSAGES") or os.environ.get("LANG"))
