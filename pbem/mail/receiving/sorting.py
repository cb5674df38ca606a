"""Tells the games' mail from the host's own by its headers, in a mailbox that may hold both."""

from collections.abc import Callable
from typing import Literal, TypeAlias

from pbem.mail.addresses import token_in_message_id
from pbem.mail.reading.bounces import read_bounce
from pbem.mail.reading.letter import Letter
from pbem.mail.receiving.receiver import Receiver
from pbem.service.people.reply_tokens import is_probe

# "ours" is read and marked. "maybe" is read, and marked only if it turns out to be a player's.
Sort: TypeAlias = Literal["ours", "maybe", "private"]


def sort_of(
    receiver: Receiver, letter: Letter, headers: bytes, quotes_our_mail: Callable[[], bool]
) -> Sort:
    """`quotes_our_mail` asks the mail server, so that we need not open a bounce to know."""
    if read_bounce(headers) and (receiver.is_for_us(letter) or quotes_our_mail()):
        return "ours"
    if letter.automatic and receiver.addresses.is_sender(letter.sender):
        # We sent it. Unless it is a probe, it is for the host, who may be a player too.
        tokens = (*receiver.tokens_of(letter), token_in_message_id(letter.message_id) or "")
        return "ours" if any(is_probe(receiver.services, e) for e in tokens) else "private"
    if receiver.is_for_us(letter):
        return "ours"
    is_addressed = any(receiver.addresses.token_in(e) is not None for e in letter.recipients)
    return "maybe" if receiver.games_only and is_addressed else "private"
