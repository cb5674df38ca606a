"""A play-by-email turn server."""
