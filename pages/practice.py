from gbdt_app.ui import practice, shell

shell.show(practice.page)
