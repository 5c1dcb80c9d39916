"""The rules. Each is a short function; `rules/catalog/` holds its code, reason and examples."""
