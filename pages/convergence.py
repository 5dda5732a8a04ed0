from gbdt_app.ui import convergence, shell

shell.show(convergence.page)
