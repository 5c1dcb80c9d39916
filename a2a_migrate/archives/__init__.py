"""Conversion of stored payloads. `job` converts paths, and `streams.convert_bytes` what is already in memory."""
