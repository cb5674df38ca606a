"""View models of the board and of playing on it."""
