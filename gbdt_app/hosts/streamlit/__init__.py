"""The Streamlit app. It draws a `Session`, sends it the reader's actions, and runs its slow jobs."""
