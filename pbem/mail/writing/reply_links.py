"""The `mailto:` links of one mail, each of which needs only Send."""

from dataclasses import dataclass

from pbem.mail.addresses import Addresses
from pbem.mail.commands.help import examples
from pbem.mail.writing.views import Button, MailView
from pbem.translator import Translator


@dataclass(frozen=True)
class ShownButton:
    """A button as it is shown. It leads to the web, to a reply, or either way."""

    label: str
    url: str
    typed: str
    mailto: str


@dataclass(frozen=True)
class ReplyLinks:
    words: Translator
    addresses: Addresses
    token: str  # empty if this mail cannot be answered
    subject: str
    mail_only: bool

    @property
    def about_choices(self) -> str:
        if self.mail_only:
            return self.words._("Press one and send the mail that opens: that plays it.")
        return self.words._(
            "Each link shows what the move would do, and nothing is played until you press Play."
        )

    def sending(self, text: str, token: str = "") -> str:
        return self.addresses.mailto(token or self.token, self.subject, text) if self.token else ""

    def shown(self, button: Button | None, view: MailView) -> ShownButton | None:
        """None if it has no way left that is worth showing."""
        if button is None:
            return None
        url, reply = "" if self.mail_only else button.url, button.reply if self.token else ""
        if reply == "board" and (url or view.board or view.ready_moves):
            reply = ""
        typed = self.typed(reply)
        mailto = self.sending(typed, button.token) if reply else ""
        return ShownButton(button.label, url, typed, mailto) if url or mailto else None

    def typed(self, reply: str) -> str:
        if reply == "yes":
            return self.words.pgettext("command", "yes")
        if reply == "no":
            return self.words.pgettext("command", "no")
        return examples(self.words).get(reply, reply) if reply else ""
