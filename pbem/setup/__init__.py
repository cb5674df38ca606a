"""What setting up knows and does. The questions are asked by `cli.setup` and by `admin`."""
