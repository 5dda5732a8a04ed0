"""These modules check a caller's table, and turn it into the arrays that the algorithms work on."""
