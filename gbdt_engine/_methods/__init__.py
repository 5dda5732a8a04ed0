"""The methods. Each yields its rounds, for as long as training asks for them."""

from gbdt_engine._methods.adaboost import AdaBoost
from gbdt_engine._methods.boosting import Boosting
from gbdt_engine._methods.forest import Forest
from gbdt_engine._methods.method import Draw, Method
from gbdt_engine._methods.xgboost import XGBoost
from gbdt_engine._settings import MethodName

__all__ = ["METHODS", "Draw", "Method"]

METHODS: dict[MethodName, type[Method]] = {
    "classic": Boosting,
    "xgboost": XGBoost,
    "adaboost": AdaBoost,
    "forest": Forest,
}
