"""All that the server knows of a game, and the games that come with it."""
