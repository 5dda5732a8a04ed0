"""One reader's state, with the actions that change it and the requests that it answers.

    session = Session()
    apply(session, {"do": "set", "name": "learning_rate", "value": 0.3})

Nothing here imports Streamlit, threads or processes. A host carries the messages, and runs the slow jobs.
"""

from gbdt_app.session.actions import apply, drop_pending, finish_pending
from gbdt_app.session.host import Host, Job
from gbdt_app.session.state import Session

__all__ = ["Host", "Job", "Session", "apply", "drop_pending", "finish_pending"]
