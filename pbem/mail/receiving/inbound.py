"""The way in that PBEM_INBOUND_URL names."""

from contextlib import AbstractContextManager, nullcontext

from pbem.mail.endpoint import Endpoint
from pbem.mail.receiving.imap import fetching
from pbem.mail.receiving.listener import listening
from pbem.mail.receiving.receiver import Receiver


def inbound(way_in: Endpoint | None, receiver: Receiver) -> AbstractContextManager[None]:
    """Mail comes in while this is open. A pipe needs nothing: the mail server runs the command."""
    if way_in is None or way_in.scheme == "pipe":
        return nullcontext()
    return (fetching if way_in.scheme.startswith("imap") else listening)(way_in, receiver)
