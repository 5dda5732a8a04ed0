from gbdt_app.hosts.streamlit import shell
from gbdt_app.hosts.streamlit.pages import share

shell.show(share.page)
