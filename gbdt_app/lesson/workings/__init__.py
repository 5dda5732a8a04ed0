"""What the working pane says about a figure, a node or a row that the reader clicked."""
