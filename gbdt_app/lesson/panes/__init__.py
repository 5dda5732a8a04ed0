"""A step's table and tree, as blocks."""
