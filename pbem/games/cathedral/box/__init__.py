"""The printed values of a host's own copy of the game."""
