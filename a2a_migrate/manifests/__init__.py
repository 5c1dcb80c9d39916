"""Finds and raises the `a2a-sdk` requirement in dependency files."""
