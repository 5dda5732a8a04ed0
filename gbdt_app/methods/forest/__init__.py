"""A random forest: draw rows, grow a tree, average, and test on the rows left out."""
