"""Move a project from the A2A protocol v0.3 to v1.0."""
