"""From an owed mail to the bytes on the wire."""
