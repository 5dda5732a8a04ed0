"""The methods. Each yields its rounds, for as long as training asks for them."""

from gbdt_engine._methods.boosting import Boosting, Draw
from gbdt_engine._methods.xgboost import XGBoost
from gbdt_engine._settings import MethodName

__all__ = ["METHODS", "Boosting", "Draw"]

METHODS: dict[MethodName, type[Boosting]] = {"classic": Boosting, "xgboost": XGBoost}
