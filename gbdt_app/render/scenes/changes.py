"""Adds to a model's parts what the model from before had in the same place."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from gbdt_app.lesson.blocks import Text
from gbdt_app.lesson.changes.comparison import EARLIER, Comparison
from gbdt_app.lesson.outline import Place
from gbdt_app.render.markup import blocks_html, parts_html
from gbdt_app.render.scenes import chart, table

Json = dict[str, Any]


@dataclass
class ChangeMarks:
    """Each method that is named after a kind of part takes that part and its key's arguments."""

    comparison: Comparison

    def manifest(self, part: Json) -> None:
        first, place = self.comparison.first, self.comparison.place
        why = f"changed/{first.round}/{first.output}/{first.path}" if first.kind == "question" else None
        # A click on the line goes to the step, so its terms have no tips of their own.
        plain = ([getattr(each, "text", each) for each in parts] for parts in self.comparison.effect())
        effect = self.comparison.now.t.sentences(map(parts_html, plain))
        part["change"] = {"cause": self.comparison.cause, "effect": effect, "place": place.code, "why": why}

    def round(self, part: Json, *_: str) -> None:
        for tree in part["sum"]["trees"]:
            tree["isChanged"] = self.comparison.is_changed(tree["round"], part["output"])

    new = round

    def end(self, part: Json) -> None:
        comparison, k = self.comparison, part["output"]
        self.round(part)
        part["steps"][0]["working"] = blocks_html(comparison.results()) + part["steps"][0]["working"]
        if totals := part["sum"].get("totals"):
            totals["changed"] = [n for n in range(1, part["round"] + 1) if comparison.is_changed(n, k)]
            if self._has_like_scores:
                totals["earlier"] = chart.new_row_scores(comparison.before, k)

    def rows(self, part: Json, number: str, output: str, page: str) -> None:
        """Gives each column the earlier figures that differ, each with its id."""
        before, now, moved = self.comparison.before, self.comparison.now, self.comparison.earlier_rows
        if moved is None or not self.comparison.has_counterpart(int(number)):
            return
        place = Place("update", int(number), int(output))
        ids = moved[now.data.row_numbers[table.page_rows(now, page)] - 1] + 1
        found = np.minimum(np.searchsorted(before.data.row_numbers, ids), before.rows.count - 1)
        for column in {*before.chapter.columns(before, place)} & {*now.chapter.columns(now, place)}:
            if column.kind == "score" and not self._has_like_scores:
                continue
            own = part["columns"][str(column)]
            own["earlier"] = [None] * len(ids)
            is_marked = own["header"].endswith("≈")  # one sign there stands for the whole column
            for at in np.flatnonzero(before.data.row_numbers[found] == ids):
                figure = column.figure(before.figures.row(found[at]))
                if figure.shown != own["cells"][at]:
                    own["earlier"][at] = [
                        figure.shown if is_marked else figure.shown.about,
                        f"{EARLIER}{figure.id}",
                    ]

    def chart(self, part: Json, name: str) -> None:
        if not self.comparison.fits.have_same_target or self.comparison.first.kind == "nothing":
            return
        old = chart.history(self.comparison.before, name)
        lines = [old["traces"][member["trace"]] for member in old["members"]]
        style = {"dash": "dash", "width": 1.3}
        part["earlier"] = [line | {"line": line["line"] | style, "opacity": 0.65} for line in lines]
        part["range"] = [min(part["range"][0], old["range"][0]), max(part["range"][1], old["range"][1])]
        if part["stairs"] and old["stairs"] and part["stairs"]["column"] == old["stairs"]["column"]:
            part["stairs"]["earlier"] = {key: old["stairs"][key] for key in ("edges", "heights")}

    @property
    def _has_like_scores(self) -> bool:
        before, now = self.comparison.before, self.comparison.now
        return (
            self.comparison.fits.have_like_trees and before.formulas.score_symbol == now.formulas.score_symbol
        )

    def why(self, number: str, output: str, path: str) -> str:
        return blocks_html(self.comparison.why(Place("outputs", int(number), int(output)), path))

    def earlier_working(self, html: str) -> str:
        """Labels a working of the model from before, and keeps the clicks inside it on that model."""
        label = blocks_html([Text(self.comparison.now.t("change.of_before"), "caption")])
        return label + html.replace('data-figure="', f'data-figure="{EARLIER}')
