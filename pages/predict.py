from gbdt_app.ui import predict, shell

shell.show(predict.page)
