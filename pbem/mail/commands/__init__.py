"""How a reply names an action, other than a move."""
