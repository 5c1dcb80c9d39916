"""A project on disk: which files a run reads, what it plans for them, and how it writes."""
