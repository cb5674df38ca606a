"""What the host does, on their page, on the command line and by the API."""

from pbem.actions.host import club, games, people  # noqa: F401
