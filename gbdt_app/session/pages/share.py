"""What is said beside a share link."""

from collections.abc import Iterator
from contextlib import suppress

from gbdt_app.lesson.blocks import Text
from gbdt_app.locales.names import short_names
from gbdt_app.project import costs
from gbdt_app.project.storage import MAX_LINK_CHARS
from gbdt_app.session import address
from gbdt_app.session.host import fit_job
from gbdt_app.session.state import Session
from gbdt_engine import InputError


def about_link(session: Session, link: str | None) -> Iterator[Text]:
    t, project = session.t, session.project
    if link is None:
        yield Text(t("share.too_big", limit=MAX_LINK_CHARS), "warning")
        return
    said = [t("share.contains_data", columns=short_names([*project.features, project.target]))]
    if unused := [name for name in project.table.names if name in project.left_out]:
        said.append(t("share.link_leaves_out", columns=short_names(unused)))
    yield Text(t.sentences(said), "note")
    if address.is_local(link):
        yield Text(t("share.local"), "caption")
    with suppress(InputError):  # a table that cannot be trained can still be shared
        if fit_job(project).seconds > costs.LONG and not address.site_of(session):
            yield Text(t("share.slow"), "warning")
