"""A game as a hash-chained log of events, with committed dice. See docs/log-format.md."""
