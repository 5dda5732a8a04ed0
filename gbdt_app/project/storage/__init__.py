"""Stores a project as a file or a link. docs/project-format.md describes both.

`writing` and `reading` go between a project and its JSON document; `files` and `links` pack that document.
"""

from gbdt_app.project.storage.files import MAX_PROJECT_BYTES, from_file, looks_like_project, to_file
from gbdt_app.project.storage.links import MAX_LINK_CHARS, from_query, to_query, to_site_query

__all__ = [
    "MAX_LINK_CHARS",
    "MAX_PROJECT_BYTES",
    "from_file",
    "from_query",
    "looks_like_project",
    "to_file",
    "to_query",
    "to_site_query",
]
