"""A picture of two columns is a slice of the model: which columns, and what it leaves out."""

from gbdt_app.lesson.playground.plane import Plane
from gbdt_app.locales import Translator
from gbdt_engine._inspect import Trace


def best_columns(trace: Trace) -> list[int]:
    """Picks up to two axes. It prefers finely spread numbers, and then the most important columns."""
    data, gains = trace.data, trace.importances()

    def is_coarse(column: int) -> bool:
        return data.features[column].kind == "category" or len(set(data.values[column, :200])) < 4

    return sorted(sorted(range(len(gains)), key=lambda column: (is_coarse(column), -gains[column]))[:2])


def caveats(trace: Trace, plane: Plane, t: Translator) -> str:
    """Says what the picture leaves out."""
    data, rows, said = trace.data, plane.dots().rows, []
    if len(plane.columns) < len(data.features) and len(rows):
        said.append(t("playground.nearest" if plane.held is None else "playground.held"))
    if said and data.classes:
        pictured = trace.ensemble.final_scores(plane.rows_at(data.values[plane.columns][:, rows]))
        if count := int((trace.classify(pictured) != trace.classify(trace.scores[-1][rows])).sum()):
            said.append(t("playground.off_slice", count=count))
    if len(rows) < len(data.observed):
        said.append(t("playground.some_rows", shown=len(rows), count=len(data.observed)))
    return t.sentences(said)
