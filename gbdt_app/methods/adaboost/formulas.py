"""AdaBoost's scores are votes, which start at 0. It lowers the exponential loss."""

from collections.abc import Sequence

from gbdt_app.lesson.maths.expressions import Constant, Expression, Figure, added, apply
from gbdt_app.lesson.maths.figures import Figures, NodeFigures, RowFigures
from gbdt_app.lesson.maths.losses.exponential import ExponentialFormulas

_TWO = Constant("2")


class VoteFormulas(ExponentialFormulas):
    message_sections = ("votes", "adaboost")

    def best_start(self, figures: Figures, k: int) -> Expression:
        return Constant("0")

    def leaf_terms(self, leaf: NodeFigures) -> list[Figure]:
        return []


class SoftmaxVoteFormulas(VoteFormulas):
    message_sections = ("softmax_exponential", "adaboost")

    def link(self, scores: Sequence[Figure], k: int) -> Expression:
        return apply("softmax", _TWO * scores[k], *(_TWO * score for score in scores))

    def row_loss(self, row: RowFigures, done: int) -> Expression:
        scores = row.all_scores(done)
        own = next(score for k, score in enumerate(scores) if row.observed(k).value)
        return apply("exp", _TWO * (added(scores) / Constant(str(len(scores))) - own))

    def loss_columns(self, row: RowFigures, done: int) -> dict[str, Figure]:
        return {}
