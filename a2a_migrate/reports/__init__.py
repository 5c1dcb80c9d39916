"""Shows the results of a run, to people and to other tools."""
