"""Translation of JSON payloads between A2A 0.3 and 1.0. `api` is the way in."""
