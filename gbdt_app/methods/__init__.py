"""One folder for each method, with all that the app knows of it. docs/architecture.md lists a folder's files.

Nothing imports these folders by name. `lesson/chapters.py` finds them from the engine's list of methods.
"""
