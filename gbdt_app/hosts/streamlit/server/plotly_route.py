"""Serves plotly.js to the stage."""

import gzip
from functools import cache

import streamlit as st
from starlette.datastructures import Headers
from starlette.responses import Response
from starlette.types import ASGIApp, Receive, Scope, Send

from gbdt_app.render import plotly_js


@cache
def address() -> str:
    """Streamlit serves a component's folder, so Plotly's own copy of plotly.js is declared as one."""
    version, folder = plotly_js.plotly_folder()
    name = st.components.v1.declare_component(f"plotly-{version}", path=folder).name
    return f"component/{name}/plotly.min.js"


class CachedPlotly:
    """Middleware for `gbdt-lab`'s server, which compresses the file once and lets browsers keep it.

    Under plain `streamlit run`, Streamlit compresses its 4.7 MB again for each visit.
    """

    def __init__(self, app: ASGIApp) -> None:
        self._app, self._ending = app, f".plotly-{plotly_js.plotly_folder()[0]}/plotly.min.js"

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        answer: ASGIApp = self._app
        is_get = scope["type"] == "http" and scope["method"] == "GET"
        is_ours = is_get and scope["path"].endswith(self._ending)
        if is_ours and "gzip" in Headers(scope=scope).get("accept-encoding", ""):
            # The address names Plotly's version, so the file at that address never changes.
            headers = {
                "Content-Encoding": "gzip",
                "Vary": "Accept-Encoding",
                "Cache-Control": "max-age=31536000, immutable",
            }
            answer = Response(_compressed(), headers=headers, media_type="text/javascript")
        await answer(scope, receive, send)


@cache
def _compressed() -> bytes:
    return gzip.compress(plotly_js.plotly_script().encode(), 5)
