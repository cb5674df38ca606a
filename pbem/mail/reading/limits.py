"""These limits say how much of a mail is read. One that is over a limit is refused, never cut."""

MAX_BYTES = 25 * 1024 * 1024
MAX_LINES = 500_000  # the parser visits each; 25 MB of photos have 340,000
MAX_PARTS = 200
MAX_NESTING = 10
MAX_HEADER_BYTES = 256 * 1024  # of the mail and all its parts together
MAX_TEXT_BYTES = 1024 * 1024  # of the text or HTML that is read
MAX_HTML_NESTING = 1000


class OverLimit(Exception):
    """A mail is over the limit that the message names."""
