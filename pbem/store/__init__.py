"""Storage: events through the eventsourcing library, and plain rows beside them."""
