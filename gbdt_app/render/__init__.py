"""Blocks → DOT, Plotly, HTML, plain text, xlsx and Python. Users' text is escaped here."""
