"""Bytes → a typed table, with notes on what was assumed."""
