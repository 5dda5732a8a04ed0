"""The player's source files, for a page to carry. `player/load.js` turns them into modules."""

from functools import cache
from pathlib import Path

from gbdt_app.render.markup import asset

_FOLDER = Path(__file__).parents[1] / "player"


@cache
def loader() -> str:
    return (_FOLDER / "load.js").read_text("utf-8")


@cache
def sources() -> dict[str, str]:
    modules = {file.name: file.read_text("utf-8") for file in sorted(_FOLDER.glob("*.js"))}
    del modules["load.js"]
    styles = [asset("blocks.css"), *(file.read_text("utf-8") for file in sorted(_FOLDER.glob("*.css")))]
    return modules | {"styles": "".join(styles)}
