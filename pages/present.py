from gbdt_app.hosts.streamlit import shell
from gbdt_app.hosts.streamlit.pages import present

shell.show(present.page)
