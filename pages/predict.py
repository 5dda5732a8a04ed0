from gbdt_app.hosts.streamlit import shell
from gbdt_app.hosts.streamlit.pages import predict

shell.show(predict.page)
