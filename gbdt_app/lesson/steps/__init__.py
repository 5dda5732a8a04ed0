"""The steps that all methods share, and the layout of any step on paper."""
