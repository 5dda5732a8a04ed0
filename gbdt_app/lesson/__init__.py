"""Turns a fit into steps, which are built on demand from blocks. `chapters.open_lesson` is the way in.

`maths/` gives each number its expression and prints it. A method's `Chapter` puts those numbers in steps.
"""
