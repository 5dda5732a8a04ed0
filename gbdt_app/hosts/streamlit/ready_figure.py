"""A chart for Streamlit. Exports do without it, as Plotly's Figure is slow to import."""

import plotly.graph_objects as go

from gbdt_app.render.charts import Spec


class ReadyFigure(go.Figure):  # type: ignore[misc]
    """`st.plotly_chart` validates a dictionary, which is slow, but trusts the one that a Figure gives it."""

    def __init__(self, spec: Spec) -> None:
        super().__init__()
        self._spec = spec

    def to_dict(self) -> Spec:
        """Merges in the empty figure's layout, which holds Plotly's default template."""
        return self._spec | {"layout": super().to_dict()["layout"] | self._spec["layout"]}
