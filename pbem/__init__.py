"""A play-by-email server for The Red Cathedral."""
