"""Finds and rewrites 0.3 usage in Python source."""
