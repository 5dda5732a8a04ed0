"""The floor for `click_to_paint`: one button and one line."""

import streamlit as st

st.session_state["clicks"] = st.session_state.get("clicks", 0) + st.button("Next", key="next")
st.text(st.session_state["clicks"])
