"""The reader's work is stored in their browser, so that it outlasts the tab and a server that forgets it."""
