"""The engine reports errors and notes as a code plus arguments, which the app puts into words."""

from typing import Any


class Note:
    """Something the reader should know. `warning` marks a note that asks for action."""

    def __init__(self, code: str, /, *, warning: bool = False, **details: Any) -> None:
        self.code = code
        self.warning = warning
        self.details = details

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Note) and vars(self) == vars(other)

    def __repr__(self) -> str:
        return f"Note({describe(self.code, self.details)})"


class InputError(ValueError):
    """A table or a setting that cannot be used."""

    def __init__(self, code: str, /, **details: Any) -> None:
        super().__init__(code)
        self.code = code
        self.details = details

    def __str__(self) -> str:
        return describe(self.code, self.details)


def describe(code: str, details: dict[str, Any]) -> str:
    listed = ", ".join(f"{name}={value!r}" for name, value in details.items())
    return code.replace("_", " ") + (f": {listed}" if listed else "")
