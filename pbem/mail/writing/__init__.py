"""From a queued mail to the bytes on the wire."""

from pbem.mail.writing import answers, asked_for, game_mails, personal_mails  # noqa: F401  # they register
