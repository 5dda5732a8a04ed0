"""Finds plotly.js, which comes inside Plotly's Python package."""

from importlib.metadata import version
from importlib.resources import files


def plotly_script() -> str:
    return (files("plotly") / "package_data" / "plotly.min.js").read_text("utf-8")


def plotly_folder() -> tuple[str, str]:
    """Returns Plotly's version, and the folder that holds plotly.min.js."""
    return version("plotly").replace(".", "-"), str(files("plotly") / "package_data")
