"""From a queued mail to the bytes on the wire. Importing a module registers its mails' words."""

from pbem.mail.writing import (  # noqa: F401
    address_mails,
    advice_mails,
    answers,
    asked_for,
    backup_mails,
    club_mails,
    game_mails,
    host_mails,
    league_mails,
    personal_mails,
    questions,
)
