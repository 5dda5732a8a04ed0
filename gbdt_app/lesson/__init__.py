"""A fit → steps, built lazily from blocks. `chapters.open_lesson` is the way in.

`figures` gives each number its expression, from the loss's `formulas` and the method's chapter.
`printing` and `arithmetic` write expressions out, and a chapter's steps put them on screens.
"""
