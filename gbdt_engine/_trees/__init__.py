"""One tree: its shape, how it is grown, what makes a split good, and how the best one is found."""
