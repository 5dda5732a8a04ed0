"""Blocks → DOT, Plotly, HTML and plain text. Users' text is escaped here."""
