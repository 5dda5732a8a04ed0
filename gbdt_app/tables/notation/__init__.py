"""These modules read numbers, dates and times as people write them."""
