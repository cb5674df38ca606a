"""The eventsourcing application, the tables beside its events, and all SQL."""
