"""A visitor who speaks Streamlit's websocket protocol, so that no browser's work is measured."""

import asyncio
import json
import time
import urllib.request
from http.cookies import SimpleCookie

import psutil
import websockets
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.proto.WidgetStates_pb2 import WidgetState

from tests.browser.driver import NO_PROXY


def megabytes(process):
    """Returns the memory of a server and its jobs. Pages that they share count once."""
    server, total = psutil.Process(process.pid), 0
    for each in (server, *server.children(recursive=True)):
        try:
            memory = each.memory_full_info()
            total += getattr(memory, "pss", memory.uss)
        except psutil.Error:
            continue
    return total / 2**20


def job_processes(process):
    """Returns the background jobs' processes, which are children of the fork server."""
    return [each for child in psutil.Process(process.pid).children() for each in child.children()]


class Wire:
    def __init__(self, port, query="", page=""):
        self.port, self.query, self.page, self.page_hash = port, query, page, ""
        self.errors, self.serial = 0, 0
        self.elements, self.polls = {}, {}  # by their place on the page, and by their fragment

    async def arrive(self):
        address = f"ws://127.0.0.1:{self.port}/_stcore/stream"
        self.socket = await websockets.connect(
            address, proxy=None, max_size=None, open_timeout=120, ping_interval=None, compression=None
        )
        await self.run()
        return self

    async def leave(self):
        await self.socket.close()

    async def run(self, *changes, fragment=""):
        request = BackMsg()
        state = request.rerun_script
        state.query_string, state.page_name, state.fragment_id = self.query, self.page, fragment
        state.page_script_hash = self.page_hash
        state.widget_states.widgets.extend(changes)
        await self.socket.send(request.SerializeToString())
        while True:
            reply = await self._reply()
            if reply.HasField("new_session"):
                self.session = reply.new_session.initialize.session_id
                if not reply.metadata.run.fragment_ids:
                    self.elements, self.polls = {}, {}
            elif reply.HasField("navigation"):
                self.page_hash = reply.navigation.page_script_hash
            elif reply.HasField("auto_rerun"):
                self.polls[reply.auto_rerun.fragment_id] = reply.auto_rerun.interval
            elif kind := reply.delta.new_element.WhichOneof("type"):
                self.errors += kind == "exception"
                element = getattr(reply.delta.new_element, kind)
                self.elements[tuple(reply.metadata.delta_path)] = (kind, element, reply.delta.fragment_id)
            elif (
                reply.HasField("script_finished") and reply.script_finished != reply.FINISHED_EARLY_FOR_RERUN
            ):
                return

    async def _reply(self):
        return ForwardMsg.FromString(await asyncio.wait_for(self.socket.recv(), 300))

    def find(self, key):
        """A widget and its fragment, or None."""
        found = (each[1:] for each in self.elements.values() if f"-{key}" in getattr(each[1], "id", ""))
        return next(found, None)

    def of_kind(self, kind):
        return [element for name, element, _ in self.elements.values() if name == kind]

    async def click(self, key):
        button, fragment = self.find(key)
        await self.run(WidgetState(id=button.id, trigger_value=True), fragment=fragment)

    async def go(self, page):
        self.page, self.page_hash = page, ""
        await self.run()

    async def wait(self):
        """Until no bar is left."""
        while self.polls:
            fragment, interval = next(iter(self.polls.items()))
            await asyncio.sleep(interval)
            await self.run(fragment=fragment)

    async def upload(self, key, name, content):
        """Gives the field's state, which a browser repeats for as long as it shows the field."""
        request = BackMsg(
            file_urls_request={"request_id": name, "file_names": [name], "session_id": self.session}
        )
        await self.socket.send(request.SerializeToString())
        while not (reply := await self._reply()).HasField("file_urls_response"):
            pass
        [urls] = reply.file_urls_response.file_urls
        await asyncio.to_thread(self._put, urls.upload_url, name, content)
        sent = {"name": name, "size": len(content), "file_id": urls.file_id, "file_urls": urls}
        field = self.find(f"{key}-")[0]
        state = WidgetState(id=field.id, file_uploader_state_value={"uploaded_file_info": [sent]})
        await self.run(state)
        return state

    def _put(self, path, name, content):
        home = f"http://127.0.0.1:{self.port}"
        with NO_PROXY.open(f"{home}/_stcore/health") as greeting:
            [cookie] = SimpleCookie(greeting.headers["Set-Cookie"]).values()
        opening = f'--cut\r\nContent-Disposition: form-data; name="file"; filename="{name}"\r\n\r\n'
        headers = {"Content-Type": "multipart/form-data; boundary=cut", "X-Xsrftoken": cookie.value}
        headers["Cookie"] = f"{cookie.key}={cookie.value}"
        body = opening.encode() + content + b"\r\n--cut--\r\n"
        NO_PROXY.open(urllib.request.Request(home + path, body, headers, method="PUT")).close()

    @property
    def delivery(self):
        return json.loads(self.find("stage")[0].json)

    async def fetch(self, *keys):
        """Asks for parts, as the player does, and gives the seconds that it took."""
        (stage, fragment), self.serial = self.find("stage"), self.serial + 1
        request = {
            "serial": self.serial,
            "model": self.delivery["model"],
            "jumps": 0,
            "bookmark": {},
            "keys": keys,
        }
        started = time.perf_counter()
        await self.run(
            WidgetState(id=stage.id, json_value=json.dumps({"request": request})), fragment=fragment
        )
        return time.perf_counter() - started
