"""How much of a mail is read. One that is over a limit is refused whole, never cut."""

MAX_BYTES = 25 * 1024 * 1024
MAX_PARTS = 200
MAX_NESTING = 10
MAX_HEADER_BYTES = 256 * 1024  # of the mail and all its parts together
MAX_TEXT_BYTES = 1024 * 1024  # of the text or HTML that is read, as it was sent


class OverLimit(Exception):
    """The message names the limit."""
