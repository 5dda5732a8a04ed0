"""Sends a site's Python the messages that its page would, with no page."""

import json

from gbdt_app.hosts.site.tab import Tab
from gbdt_app.project import storage
from gbdt_app.render import drawing
from tests.samples import ARTICLE

HOME = "https://example.org/week-1/"


def native_tab(lesson=ARTICLE, report=lambda _: False):
    return Tab(storage.to_file(lesson), HOME, drawing.layout, report)


class Reader:
    """`answer_text` is a `Tab`'s, here or in a browser. `seen` has each field as it last came."""

    def __init__(self, answer_text, query=None, records=(), before=(), edits=(), **opening):
        self._answer_text, self.seen, self._serial, self._edits = answer_text, {}, len(edits), [*edits]
        self.send({"kind": "open", "query": query or {}, **opening}, *before)
        if greeting := self.seen.get("greeting"):
            self._visit = f"{greeting['visit']}-tab"
            kept = {"records": records, "tab": None, "wasForgotten": False}
            self._post(kept=kept, applied=0, search="", wasOpen=False)

    def send(self, *messages, files=()):
        delivery = json.loads(self._answer_text(json.dumps(messages), files))
        self.seen |= delivery
        return delivery

    def _post(self, **more):
        message = {"visit": self._visit, "edits": self._edits, "have": [], "blobs": [], "canKeep": True}
        return self.send({"kind": "storage", "message": message | {"number": self._serial} | more})

    def edit(self, **edit):
        self._serial += 1
        self._edits = [edit | {"serial": self._serial, "table": self.seen["frame"]["settings"]["table"]}]
        return self._post()

    def set(self, name, value, drag=None):
        return self.edit(do="act", action={"do": "use_control", "name": name, "value": value, "drag": drag})

    def open_file(self, name, content):
        self.send({"kind": "file", "name": name}, files=[content])
        self.finish()

    def finish(self):
        while self.seen["job"]:
            self.send({"kind": "work"})

    def parts(self, keys):
        stage = self.seen["stage"]
        request = {"keys": keys, **{name: stage[name] for name in ("model", "jumps", "bookmark")}}
        return self.send({"kind": "request", "request": request})["stage"]["parts"]

    @property
    def records(self):
        """What the browser would now have stored."""
        blobs = self.seen["blobs"]
        return [
            {"key": key, "value": value, "blob": blobs.get(own)}
            for key, value, own in self.seen["index"]["records"]
        ]

    @property
    def text(self):
        return json.dumps([self.seen["widgets"], self.seen["frame"]], ensure_ascii=False)
