from gbdt_app.hosts.streamlit import shell
from gbdt_app.hosts.streamlit.pages import convergence

shell.show(convergence.page)
