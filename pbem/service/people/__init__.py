"""A person's addresses, sign-in, preferences and erasure."""
