"""The script that checks a forest against scikit-learn."""

from gbdt_app.methods.weighted.script import WeightedScript


class ForestScript(WeightedScript):
    template = "methods/forest/script.py.jinja"
