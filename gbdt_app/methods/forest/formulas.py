"""A forest's scores are its predictions: a mean, or the classes' shares."""

from gbdt_app.lesson.maths.expressions import Expression, Figure, added, apply
from gbdt_app.lesson.maths.figures import Figures, NodeFigures, RowFigures
from gbdt_app.lesson.maths.losses.squared_error import SquaredErrorFormulas


class MeanFormulas(SquaredErrorFormulas):
    message_sections = ("means", "forest")

    def leaf_terms(self, leaf: NodeFigures) -> list[Figure]:
        return []


class BrierFormulas(MeanFormulas):
    message_sections = ("brier", "forest")
    score_symbol = "p"

    def best_start(self, figures: Figures, k: int) -> Expression:
        return figures.training_count(figures.trace.data.task.output_classes[k]) / figures.training_count()

    def row_loss(self, row: RowFigures, done: int) -> Expression:
        squares = [apply("square", self.residual(row, done, k)) for k in range(len(row.scores(done)))]
        return added(squares) if len(squares) > 1 else squares[0]

    def loss_columns(self, row: RowFigures, done: int) -> dict[str, Figure]:
        return super().loss_columns(row, done) if len(row.scores(done)) == 1 else {}
