from gbdt_app.hosts.streamlit import shell
from gbdt_app.hosts.streamlit.pages import playground

shell.show(playground.page)
