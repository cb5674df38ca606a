"""One definition for each thing that a person can do. Importing a module registers its actions."""

from pbem.actions import addresses, club, host, personal, seat, table, turn  # noqa: F401
