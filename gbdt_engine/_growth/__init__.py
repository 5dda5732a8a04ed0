"""These modules grow one tree: a criterion scores questions, a search finds the best, a grower asks it."""
