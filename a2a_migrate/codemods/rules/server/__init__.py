"""Servers: applications, handlers, executors, stores and their errors."""
