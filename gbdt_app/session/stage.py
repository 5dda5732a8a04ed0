"""Answers the player's requests for the parts of a lesson."""

from collections.abc import Mapping
from secrets import token_hex
from typing import Any

from gbdt_app.lesson.chapters import open_lesson
from gbdt_app.lesson.lesson import Lesson
from gbdt_app.lesson.outline import Place
from gbdt_app.render.scenes import Scenes
from gbdt_app.render.scenes.manifest import Playlist
from gbdt_app.session.state import Session

Json = dict[str, Any]
_MOST_PARTS_A_REQUEST = 40


def current_lesson(session: Session) -> Lesson:
    """Returns the open table's lesson. It fits the model if the host has not already done so."""
    project = session.project
    if (trace := session.models.get(project)) is None:
        session.keep_model(project, trace := project.train())
    matches = (trace.data.row_numbers == session.table.followed).nonzero()[0]
    new_row = session.cache.get("new-row", project, lambda: project.new_values(trace.data))
    followed = int(matches[0]) if len(matches) else None
    return open_lesson(trace, session.t, followed, new_row, session.choices.get("threshold", 0.5))


class Stage:
    """Serves one player, for as long as the session has the same project.

    A request has the `model` that the player is showing, the `keys` of the parts that it lacks, its
    `bookmark`, the `jumps` that it has followed, and a `serial` number. The first request is empty. A stage
    with its own `playlist`, such as the Predict page's, leaves the reader's place in the lesson alone.
    """

    def __init__(
        self, session: Session, lesson: Lesson, name: str = "stage", playlist: Playlist | None = None
    ) -> None:
        self.session, self.project, self._keeps_place = session, session.project, playlist is None
        self.scenes, self._name = Scenes(lesson, playlist or Playlist(), session.host.graphviz), name

    @property
    def model(self) -> str:
        """Returns an id for the model. One that comes back gets a new id, as the player dropped its parts."""
        # Only the lesson's ending mentions the threshold, and a stage with its own playlist has no ending.
        threshold = self.scenes.lesson.threshold if self._keeps_place else None
        inputs = (self.project, self.session.t.language, self.scenes.playlist, threshold)
        return self.session.cache.get(f"model-{self._name}", inputs, token_hex)

    def answer(self, request: Mapping[str, Any]) -> Json:
        """Returns the parts that were asked for, or a first picture if the player has another model's."""
        table, model, new_row = self.session.table, self.model, Place("new")
        if request.get("model") == model:
            parts = self.scenes.answer(request["keys"][:_MOST_PARTS_A_REQUEST])
        else:
            own = Place.from_code(request.get("bookmark", {}).get("step", "new")) or new_row
            place = table.place if self._keeps_place else own
            parts = self.scenes.first_parts(place, self.scenes.lesson.rows.followed)
        bookmark = table.bookmark if self._keeps_place else {"step": new_row.code, "row": None, "why": None}
        return {
            "model": model,
            "serial": request.get("serial"),  # without it, the same answer twice would be delivered once
            "parts": parts,
            "jumps": self.session.jumps,
            "bookmark": bookmark,
        }

    def note_place(self, request: Mapping[str, Any]) -> None:
        """Takes the reader's place from a request, unless the app has moved the stage since it was sent."""
        if self._keeps_place and request["jumps"] == self.session.jumps:
            self.session.table.set_bookmark(request["bookmark"])

    def accepts(self, click: Mapping[str, Any]) -> bool:
        """Says whether a click on the stage was for this model, and if so notes the step that it was made at.

        The second click of a double click finds that the first has changed the project, and is not accepted.
        """
        is_current = click["model"] == self.model and self.session.project is self.project
        if is_current:
            self.session.table.set_bookmark(click["bookmark"])
        return bool(is_current)
