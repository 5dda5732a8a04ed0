"""A fit is recorded as a trace, and everything that explains it is worked out again from that trace."""
