from gbdt_app.hosts.streamlit import shell
from gbdt_app.hosts.streamlit.pages import data

shell.show(data.page)
