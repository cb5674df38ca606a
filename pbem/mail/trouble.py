"""Why a mail server cannot be used, and what the host can do about it."""

import re
import ssl
from typing import Literal, Self, TypeAlias

from pbem.mail.oauth import NoToken
from pbem.translator import ENGLISH, Translator

Cause: TypeAlias = Literal[
    "login", "lapsed", "imap-off", "smtp-off", "certificate", "folder", "unreachable", "no-account"
]

_SWITCHED_OFF: dict[Cause, str] = {
    "imap-off": "authenticated but not connected",
    "smtp-off": "smtpclientauthentication is disabled",
}
_BYTES = re.compile(r"""\bb(['"])(.*)\1""")  # imaplib quotes the server's answer as Python would


class MailTrouble(Exception):
    """`answer` is what the server or the system said. With no cause, it is all that is known."""

    def __init__(self, answer: str, cause: Cause | None = None, server: str = "") -> None:
        self.answer, self.cause, self.server = answer, cause, server
        super().__init__(self.in_words(ENGLISH))

    @classmethod
    def of(cls, error: Exception, answer: str, server: str, otherwise: Cause) -> Self:
        answer = _BYTES.sub(r"\2", answer)
        if isinstance(error, NoToken):
            return cls(answer, "lapsed" if error.is_refused else "unreachable", server)
        if isinstance(error, ssl.SSLCertVerificationError):
            return cls(error.verify_message, "certificate", server)
        named = (cause for cause, sign in _SWITCHED_OFF.items() if sign in answer.lower())
        return cls(answer, next(named, otherwise), server)

    @property
    def login_refused(self) -> bool:
        """Trying again soon could get the account locked."""
        return self.cause in ("login", "smtp-off")

    def in_words(self, words: Translator) -> str:
        advice = self.advice(words)
        return f"{advice} ({self.answer})" if advice and self.answer else advice or self.answer

    def advice(self, words: Translator) -> str:
        match self.cause:
            case "login":
                return words._(
                    "{server} does not accept the address and password. Give them again; "
                    "many providers want an app password.",
                    server=self.server,
                )
            case "lapsed":
                return words._("The sign-in has lapsed. Connect the mail account again.")
            case "imap-off":
                return words._(
                    "Microsoft accepts the sign-in, but does not open the mailbox. Turn on IMAP "
                    "in Outlook's settings, and sign in as this very address. If both are so, "
                    "try again in an hour."
                )
            case "smtp-off":
                return words._(
                    "Microsoft has switched off sending by SMTP for this account. In Microsoft "
                    "365 an administrator can allow it. At Outlook.com there may be no way, so "
                    "use an account elsewhere."
                )
            case "certificate":
                return words._(
                    "{server}: its certificate is not trusted. Check the server's name and this "
                    "machine's clock. An antivirus that reads mail can cause this too.",
                    server=self.server,
                )
            case "folder":
                return words._(
                    "{server} accepts the sign-in, but does not open the mail. Check that the "
                    "account has IMAP turned on, and that the folder exists.",
                    server=self.server,
                )
            case "unreachable":
                return words._(
                    "{server} cannot be reached. Check the server's name and port, and this "
                    "machine's connection.",
                    server=self.server,
                )
            case "no-account":
                return words._(
                    "These games were restored, and have no mail account. Connect one on the "
                    "host's page, or with “pbem setup”."
                )
            case None:
                return ""
