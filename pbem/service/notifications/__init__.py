"""The outbox, and the kinds of mail that go through it."""
