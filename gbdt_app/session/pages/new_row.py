"""The inputs for the cells of the project's new row."""

from collections.abc import Mapping
from dataclasses import replace

from gbdt_app.locales.names import short_name
from gbdt_app.project import Cell
from gbdt_app.session.pages.widgets import Input
from gbdt_app.session.state import Session
from gbdt_app.tables.notation.times import time_text


def cell_controls(session: Session, cells: Mapping[str, Cell]) -> list[Input]:
    return [_control(session, name, cell) for name, cell in cells.items()]


def _control(session: Session, name: str, cell: Cell) -> Input:
    table, blank = session.project.table, session.t("blank")
    key, action = f"cell-{table.names.index(name)}", {"do": "set_new_cell", "name": name}
    control = Input(
        "number", key, short_name(name), cell, action, "cell", placeholder=blank, width=160, is_typed=True
    )
    if table.kind(name) == "number":
        return replace(control, key=f"{key}-number")
    if table.kind(name) != "category":
        text = time_text(cell, in_full=True) if isinstance(cell, float) else cell or ""
        return replace(control, kind="text", key=f"{key}-date", value=text.removesuffix("T00:00:00"))
    options = {option: str(option or blank) for option in (*table.distinct(name), cell or "", "")}
    return replace(control, kind="select", value=cell or "", options=options, accepts_new=True)
