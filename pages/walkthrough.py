from gbdt_app.ui import shell, walkthrough

shell.show(walkthrough.page)
