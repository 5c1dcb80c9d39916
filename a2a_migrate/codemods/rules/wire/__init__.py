"""Rules for code that handles the JSON of the protocol itself."""
