from gbdt_app.ui import playground, shell

shell.show(playground.page)
