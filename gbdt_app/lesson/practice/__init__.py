"""Questions for a student to work by hand, on screen and on paper."""
