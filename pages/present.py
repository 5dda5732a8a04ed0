from gbdt_app.ui import present, shell

shell.show(present.page)
