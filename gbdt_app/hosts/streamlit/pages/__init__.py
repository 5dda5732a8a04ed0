"""One module for each page. The files in the top-level `pages/` only call them."""
