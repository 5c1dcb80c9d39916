"""Convert the tables of the SDK's SQL stores in place. Needs the `db` extra."""
