from gbdt_app.ui import share, shell

shell.show(share.page)
