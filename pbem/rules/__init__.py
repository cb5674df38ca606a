"""The game: pure functions on immutable values."""
