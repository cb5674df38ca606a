"""Starting, playing, pacing and ending games."""
