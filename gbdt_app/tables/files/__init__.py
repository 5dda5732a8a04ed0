"""A file's bytes are read here into named columns of cells. `reader.py` is the way in."""
