"""How one tree is grown: what scores a question, the search for the best one, and the grower."""
