"""Names and types across the modules of a project, from `ast` alone: user code is never imported or run."""
