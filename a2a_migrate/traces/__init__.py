"""Finds 0.3 in files that are not Python."""
