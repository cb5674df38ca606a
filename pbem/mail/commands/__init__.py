"""What a reply can ask for, other than a move. Importing a module registers its commands."""

from pbem.mail.commands import addresses, advice, club, looking, new_games, personal, seat, table  # noqa: F401
