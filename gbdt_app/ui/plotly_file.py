"""plotly.js for the stage. Left alone, Streamlit compresses its 4.7 MB again for every visit and refresh."""

import gzip
from functools import cache

import streamlit as st
from starlette.requests import Request
from starlette.responses import Response
from streamlit.web.server.starlette import starlette_routes

from gbdt_app.render import plotly_js


@cache
def address() -> str:
    """Streamlit serves a component's folder, so Plotly's own copy of plotly.js is declared as one."""
    version, folder = plotly_js.plotly_folder()
    name = st.components.v1.declare_component(f"plotly-{version}", path=folder).name
    _serve_compressed(path := f"component/{name}/plotly.min.js")
    return path


def _serve_compressed(path: str) -> None:
    """Through the one function that sees a component's response before it leaves."""
    set_cors_headers = starlette_routes._set_cors_headers

    async def finish(request: Request, response: Response) -> None:
        await set_cors_headers(request, response)
        is_ours = request.method == "GET" and request.url.path.endswith(path)
        if is_ours and "gzip" in request.headers.get("Accept-Encoding", ""):
            response.body = _compressed()
            response.headers["Content-Length"] = str(len(response.body))
            response.headers["Content-Encoding"] = "gzip"
            response.headers.add_vary_header("Accept-Encoding")
            # The address names the version. Streamlit writes over Cache-Control afterwards.
            response.headers["Expires"] = "Fri, 01 Jan 2100 00:00:00 GMT"

    starlette_routes._set_cors_headers = finish


@cache
def _compressed() -> bytes:
    return gzip.compress(plotly_js.plotly_script().encode(), 5)
