"""The GBDT Lab app. Nothing here is public but `explain` and the `gbdt-lab` command."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from gbdt_app.hosts.notebook import explain

__all__ = ["explain"]


def __getattr__(name: str) -> Any:
    """So that the command line does not wait for Plotly."""
    if name != "explain":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from gbdt_app.hosts.notebook import explain

    return explain
