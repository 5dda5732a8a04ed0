"""Gradient boosting, by Friedman's method."""
