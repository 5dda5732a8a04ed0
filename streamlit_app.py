from gbdt_app.ui import shell

shell.start()
