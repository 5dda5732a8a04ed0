"""The programs that run the lab: the Streamlit app, the command line and a notebook."""
