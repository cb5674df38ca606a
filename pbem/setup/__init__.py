"""What `pbem setup` knows and does. Its questions are in `cli.setup`."""
