from gbdt_app.hosts.streamlit import shell
from gbdt_app.hosts.streamlit.pages import practice

shell.show(practice.page)
