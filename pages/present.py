from gbdt_app.hosts.streamlit import shell
from gbdt_app.hosts.streamlit.pages import walkthrough

shell.show(walkthrough.page)
