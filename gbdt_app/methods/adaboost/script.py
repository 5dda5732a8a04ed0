"""The script that checks AdaBoost against scikit-learn."""

from gbdt_app.methods.weighted.script import WeightedScript


class AdaBoostScript(WeightedScript):
    template = "methods/adaboost/script.py.jinja"
