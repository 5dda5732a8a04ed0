"""Expressions, figures and number formats: what gives every number on screen its origin."""
