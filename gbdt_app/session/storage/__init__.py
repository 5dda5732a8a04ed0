"""Stores the reader's work in their browser, so that it outlasts the tab and a restart of the server."""
