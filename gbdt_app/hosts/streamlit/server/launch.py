"""The server that `gbdt-lab` starts: Streamlit's, with polyfills in its page for older phones."""

import sys
import threading
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any

import streamlit as st
from starlette.datastructures import Headers, MutableHeaders
from starlette.middleware import Middleware
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from gbdt_app.hosts.streamlit.server.plotly_route import CachedPlotly
from gbdt_app.render import web_files

_POLYFILLS = b"<script>{%b}</script>" % web_files.read("page/polyfills.js").encode()
_FIRST_SCRIPT = b"<script"
# With these request headers the page would come compressed, in part or not at all, and could not be changed.
_DROPPED_HEADERS = (b"accept-encoding", b"range", b"if-none-match", b"if-modified-since")


def serve(script: Path, config: dict[str, Any]) -> None:
    sys.argv = [str(script)]  # Streamlit looks for its config.toml beside the file that was launched
    middleware = [Middleware(CachedPlotly), Middleware(_WithPolyfills)]
    st.App(script, lifespan=_opening_a_browser, middleware=middleware).run(config=config)


@asynccontextmanager
async def _opening_a_browser(_app: st.App) -> AsyncIterator[None]:
    """Opens the app in a browser. `streamlit run` does this itself, but `App.run` does not."""
    host, port, path = (st.get_option(f"server.{name}") for name in ("address", "port", "baseUrlPath"))
    host = "localhost" if host in ("0.0.0.0", "::") else f"[{host}]" if ":" in host else host
    if not st.get_option("server.headless"):
        address = f"http://{host}:{port}/{path.strip('/')}"
        threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()
    yield


class _WithPolyfills:
    """Adds polyfills to the page. Before Safari 18.4, Streamlit's script fails before ours could run."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        is_get = scope["type"] == "http" and scope["method"] == "GET"
        if not (is_get and "text/html" in Headers(scope=scope).get("accept", "")):
            await self._app(scope, receive, send)
            return
        start: Message | None = None
        body = b""

        async def send_changed(message: Message) -> None:
            nonlocal start, body
            if message["type"] == "http.response.start":
                headers = Headers(raw=message["headers"])
                # An exported page is HTML too, but it is a download.
                if "text/html" in headers.get("content-type", "") and "content-disposition" not in headers:
                    start = message
                    return
            if start is None:
                await send(message)
                return
            body += message.get("body", b"")
            if not message.get("more_body"):
                body = body.replace(_FIRST_SCRIPT, _POLYFILLS + _FIRST_SCRIPT, 1)
                MutableHeaders(scope=start)["content-length"] = str(len(body))
                await send(start)
                await send({"type": "http.response.body", "body": body})

        kept = [header for header in scope["headers"] if header[0] not in _DROPPED_HEADERS]
        await self._app({**scope, "headers": kept}, receive, send_changed)
