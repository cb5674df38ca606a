"""Check a log without trusting whoever kept it. `verify.verify` is the way in."""
