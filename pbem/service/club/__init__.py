"""Members, their own games, ratings and seasons."""
