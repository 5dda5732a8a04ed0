"""What the reader changed (`causes.py`), and what that did to the model (`first.py`, `comparison.py`)."""
