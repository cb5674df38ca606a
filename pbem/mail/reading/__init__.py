"""Incoming mail, from bytes to what its sender meant. Nothing here has a side effect."""
