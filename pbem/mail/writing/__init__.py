"""From a queued mail to the bytes on the wire."""
