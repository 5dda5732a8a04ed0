"""The pages that the app and the static site share, as lists of widgets for a host to draw."""
