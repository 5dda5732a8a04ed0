"""Taking back the change that the stage shows, or dismissing its difference."""

from gbdt_app.project import Project
from gbdt_app.session.state import Session


def dismiss_change(session: Session) -> None:
    session.change.dismiss()


def undo_change(session: Session) -> None:
    change, table = session.change, session.table
    if (goal := change.previous(session.project)) is None:
        return

    def has_goals_edits(project: Project) -> bool:
        edited = project.target, project.left_out, project.forced
        return project.table is goal.project.table and edited == (
            goal.project.target,
            goal.project.left_out,
            goal.project.forced,
        )

    # The table's history is used if it leads there, so that Redo on the Data page brings the edits back.
    for steps, move in ((table.done, table.undo), (table.undone, table.redo)):
        if any(has_goals_edits(step.project) for step in steps):
            while not has_goals_edits(table.project):
                move()
    if not has_goals_edits(table.project):
        session.edit(goal.project)
    table.project = goal.project
    change.go_back_to(goal)
