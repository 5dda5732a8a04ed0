"""Renders a lesson as scene JSON, HTML, DOT, Plotly figures and plain text. Users' text is escaped here."""
