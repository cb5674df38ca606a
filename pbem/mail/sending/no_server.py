"""This transport keeps real players' mail waiting, on a machine that has no mail server yet."""

from contextlib import AbstractContextManager

from pbem.mail.sending.transport import Deliver, ServerTrouble


class NoMailServer:
    def session(self) -> AbstractContextManager[Deliver]:
        raise ServerTrouble("", "no-account")
