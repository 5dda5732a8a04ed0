"""The browser's files, for a page to carry. `player/load.js` turns them into modules."""

from functools import cache
from pathlib import Path

from gbdt_app.render.markup import asset

_FOLDER = Path(__file__).parents[1] / "player"


@cache
def loader() -> str:
    return (_FOLDER / "load.js").read_text("utf-8")


@cache
def sources() -> dict[str, str]:
    return _sources_in(_FOLDER, asset("blocks.css"))


@cache
def editor_sources() -> dict[str, str]:
    return _sources_in(_FOLDER.with_name("editor"), "") | {"dom.js": sources()["dom.js"]}


@cache
def playground_sources() -> dict[str, str]:
    return _sources_in(_FOLDER.with_name("playground"), "") | {"dom.js": sources()["dom.js"]}


def _sources_in(folder: Path, first_styles: str) -> dict[str, str]:
    modules = {
        file.name: file.read_text("utf-8") for file in sorted(folder.glob("*.js")) if file.name != "load.js"
    }
    return modules | {
        "styles": first_styles + "".join(file.read_text("utf-8") for file in sorted(folder.glob("*.css")))
    }
