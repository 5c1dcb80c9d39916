"""The source of `_a2a_compat.py`. It runs in users' programs, on SDK 1.x; the tool only reads it as text.

`apply` copies the top-level definitions that a project uses into one file, so names are unique across these modules,
and a comment directly above a definition travels with it.
"""
