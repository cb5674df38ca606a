"""The game in words: moves, refusals, the board and the rules."""
