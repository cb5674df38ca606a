"""The host's pages that change the server itself: its settings, its store and its start."""
