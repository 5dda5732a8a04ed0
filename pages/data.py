from gbdt_app.ui import data, shell

shell.show(data.page)
