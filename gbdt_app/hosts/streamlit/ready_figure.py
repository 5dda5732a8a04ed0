"""A chart for Streamlit. Exports do without it, as Plotly's Figure is slow to import."""

import plotly.graph_objects as go

from gbdt_app.render.charts import Spec


class ReadyFigure(go.Figure):  # type: ignore[misc]
    """Streamlit validates a dictionary, but takes a Figure's word for its own."""

    def __init__(self, spec: Spec) -> None:
        super().__init__()
        self._spec = spec

    def to_dict(self) -> Spec:
        """The empty figure brings the default template."""
        return self._spec | {"layout": super().to_dict()["layout"] | self._spec["layout"]}
