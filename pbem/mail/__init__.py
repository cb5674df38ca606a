"""Mail: writing it, sending it, and reading and answering what comes in."""
