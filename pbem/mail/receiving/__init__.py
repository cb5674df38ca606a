"""Incoming mail: the ways in, and what becomes of each mail."""
