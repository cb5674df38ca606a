"""The way in that PBEM_INBOUND_URL names."""

from contextlib import AbstractContextManager, nullcontext

from pbem.mail.endpoint import Endpoint
from pbem.mail.receiving.imap import Fetcher, fetching
from pbem.mail.receiving.listener import listening
from pbem.mail.receiving.receiver import Receiver
from pbem.service.notifications.mailbox import note_no_mailbox


def inbound(way_in: Endpoint | None, receiver: Receiver) -> AbstractContextManager[None]:
    """Mail comes in while this is open. A pipe needs nothing: the mail server runs the command."""
    if way_in and way_in.is_imap:
        return fetching(way_in, receiver)
    note_no_mailbox(receiver.services)
    return listening(way_in, receiver) if way_in and way_in.scheme != "pipe" else nullcontext()


def read_waiting_replies(way_in: Endpoint | None, receiver: Receiver) -> None:
    """For a command that acts by the clock while no server may be running."""
    if way_in and way_in.is_imap:
        Fetcher(way_in, receiver).fetch_once()
    elif way_in:
        note_no_mailbox(receiver.services)
