"""XGBoost's figures: a node's cover is the sum of its hessians, and λ is added to every denominator."""

from gbdt_app.lesson.maths.expressions import Constant, Expression, Figure
from gbdt_app.lesson.maths.figures import Figures, NodeFigures
from gbdt_app.lesson.maths.numbers import given


class XGBoostNode(NodeFigures):
    @property
    def cover(self) -> Figure:
        return self.hessian_sum

    def leaf_value(self) -> Expression:
        return self.newton_step


class XGBoostFigures(Figures):
    def node(self, number: int, k: int, node: int) -> XGBoostNode:
        return XGBoostNode(self, number, k, node)

    def scaled_hessian(self, hessian: Expression) -> Expression:
        factor = self.trace.loss.hessian_factor
        return hessian if factor == 1 else Constant(given(factor)) * hessian

    def penalised(self, cover: Expression) -> Expression:
        return cover + self.setting("reg_lambda")
