"""Blocks → Streamlit: the shell, the pages, and the one owner of state."""
