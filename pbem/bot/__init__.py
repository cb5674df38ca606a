"""A computer player that sees only the position."""
