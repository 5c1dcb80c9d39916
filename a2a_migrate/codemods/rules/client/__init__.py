"""Clients, and the request and response envelopes."""
