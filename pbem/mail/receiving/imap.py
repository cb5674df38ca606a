"""Fetching from an IMAP mailbox, which may hold the host's own mail too.

Our place is a UID in the store and never the \\Seen flag, which the host's mail program sets too.
"""

import logging
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime, timedelta
from hashlib import sha256
from threading import Event, Thread
from typing import Any

from imapclient import DRAFT, SEEN, IMAPClient
from imapclient.exceptions import IMAPClientAbortError, IMAPClientError, LoginError

from pbem.mail.endpoint import Endpoint, is_loopback
from pbem.mail.reading.letter import read_headers
from pbem.mail.reading.limits import MAX_BYTES, MAX_HEADER_BYTES
from pbem.mail.receiving.claim import Claim
from pbem.mail.receiving.folders import Role, further_folders
from pbem.mail.receiving.receiver import Receiver
from pbem.mail.receiving.sorting import sort_of
from pbem.mail.tls import tls_context
from pbem.mail.trouble import Cause, MailTrouble
from pbem.present.words import words_in
from pbem.service.copies import has_content, require_active
from pbem.service.notifications import mailbox
from pbem.service.services import DAY
from pbem.store.database import StoreUnavailable

FIRST_LOOK_BACK = timedelta(days=7)
# A mail that is moved looks new. It is known again for so long, and an older one is left alone.
_KNOWN_FOR = timedelta(days=28)
_POLL_SECONDS, _LOCAL_POLL_SECONDS = 10, 1
_LONGEST_PAUSE = 60
_LONGEST_LOGIN_PAUSE = 900  # trying a wrong password more often can get the account locked
_TIMEOUT = 20
_HEADERS_AT_ONCE = 50
_SUMMARY = ["FLAGS", "RFC822.SIZE", f"BODY.PEEK[HEADER]<0.{MAX_HEADER_BYTES}>"]

logger = logging.getLogger(__name__)


class MailboxTrouble(MailTrouble):
    """No mail can be read now."""


@contextmanager
def connected(account: Endpoint) -> Iterator[IMAPClient]:
    """Raises `MailboxTrouble`, also for what goes wrong inside the block."""
    is_signed_in = False
    try:
        context = tls_context()
        with IMAPClient(
            account.host,
            account.port,
            ssl=account.scheme == "imaps",
            ssl_context=context,
            timeout=_TIMEOUT,
        ) as client:
            if account.scheme == "imap+starttls":
                client.starttls(context)
            _log_in(client, account)
            is_signed_in = True
            client.select_folder(_folder(account))
            yield client
    except (IMAPClientError, OSError, UnicodeError) as error:
        cause: Cause = "login" if isinstance(error, LoginError) else "unreachable"
        if is_signed_in and not isinstance(error, IMAPClientAbortError | OSError):
            cause = "folder"
        raise MailboxTrouble.of(error, str(error), account.server, cause) from error


def _log_in(client: IMAPClient, account: Endpoint) -> None:
    if account.oauth:
        try:
            client.oauth2_login(account.user, account.oauth.token())
        except LoginError:
            account.oauth.note_refusal()
            raise
    elif (account.user + account.password).isascii():  # LOGIN can carry nothing else
        client.login(account.user, account.password)
    else:
        client.plain_login(account.user, account.password)


def _folder(account: Endpoint) -> str:
    return account.path or "INBOX"


class Fetcher:
    def __init__(self, account: Endpoint, receiver: Receiver) -> None:
        self._account, self._receiver = account, receiver
        self._services = receiver.services
        self._claim = Claim(self._services)
        self._shut: set[str] = set()  # the folders that have been logged as not opening
        self.stopping = Event()

    def claim_mailbox(self) -> None:
        """This raises `Retired` if another copy of the games has taken the mailbox over."""
        if has_content(self._services):
            with suppress(MailboxTrouble), connected(self._account) as client:  # `run` reports it
                self._claim.check(client)

    def run(self) -> None:
        """Until `stopping` is set, whatever goes wrong."""
        interval = _LOCAL_POLL_SECONDS if is_loopback(self._account.host) else _POLL_SECONDS
        pause = 1
        while not self.stopping.is_set():
            has_read, longest = False, _LONGEST_PAUSE
            try:
                require_active(self._services)
                try:
                    with connected(self._account) as client:
                        logger.info("fetching mail from %s", self._account.host)
                        while not self.stopping.is_set():
                            self._claim.check(client)
                            self.fetch_new(client)
                            has_read, pause = True, 1
                            self.stopping.wait(interval)
                except MailboxTrouble as trouble:
                    longest = _LONGEST_LOGIN_PAUSE if trouble.login_refused else longest
                    logger.warning("no mail can be fetched: %s", trouble)
                    if not has_read:  # sessions end when a token expires or the machine sleeps
                        self._note(trouble)
            except StoreUnavailable as error:
                logger.warning("mail stays in the mailbox, as the store is unavailable: %s", error)
            except Exception:
                logger.exception("fetching mail failed")
            self.stopping.wait(pause)
            pause = min(2 * pause, longest)

    def fetch_once(self) -> None:
        try:
            with connected(self._account) as client:
                self._claim.check(client)
                self.fetch_new(client)
        except MailboxTrouble as trouble:
            logger.warning("no mail can be fetched: %s", trouble)
            self._note(trouble)

    def _note(self, trouble: MailboxTrouble) -> None:
        mailbox.note_trouble(self._services, trouble.in_words(words_in(self._services.language)))

    def fetch_new(self, client: IMAPClient) -> None:
        began, own = self._services.now(), _folder(self._account)
        skip_read = mailbox.must_skip_read_mail(self._services)
        self._fetch_from(client, own, "inbox", skip_read)
        for name, role in further_folders(client).items():
            try:
                if name != own:
                    self._fetch_from(client, name, role, skip_read)
            except IMAPClientAbortError:
                raise
            except IMAPClientError as error:
                if name not in self._shut:
                    logger.warning("the folder %s is skipped, as it does not open: %s", name, error)
                self._shut.add(name)
        if not self.stopping.is_set():
            if skip_read:
                mailbox.stop_skipping_read_mail(self._services)
            mailbox.note_read(self._services, began)

    def _fetch_from(self, client: IMAPClient, name: str, role: Role, skip_read: bool) -> None:
        place = f"{self._account.user}@{self._account.host}/{name}"
        folder = client.select_folder(name)
        validity, newest = folder[b"UIDVALIDITY"], folder.get(b"UIDNEXT", 1) - 1
        last = mailbox.last_uid(self._services, place, validity)
        nothing_new = not folder[b"EXISTS"] or last == newest != 0  # old servers give no UIDNEXT
        uids = [] if nothing_new else self._uids_after(client, last, role)
        for start in range(0, len(uids), _HEADERS_AT_ONCE):
            batch = uids[start : start + _HEADERS_AT_ONCE]
            found = client.fetch(batch, _SUMMARY)
            for uid in sorted(found):
                if self.stopping.is_set():
                    return
                flags = found[uid].get(b"FLAGS", ())
                if DRAFT in flags or (skip_read and SEEN in flags):
                    continue
                size = found[uid].get(b"RFC822.SIZE", 0)
                self._consider(client, uid, _content(found[uid]), size, role)
            mailbox.note_last_uid(self._services, place, validity, batch[-1])
        if newest > max(uids, default=-1 if last is None else last):
            mailbox.note_last_uid(self._services, place, validity, newest)

    def _uids_after(self, client: IMAPClient, last: int | None, role: Role) -> list[int]:
        now = datetime.now(UTC)  # real time, as the mail server's is
        if last is None:
            return sorted(client.search(["SINCE", (now - FIRST_LOOK_BACK).date()]))
        recent = [] if role == "inbox" else ["SINCE", (now - _KNOWN_FOR).date()]
        # A range that ends in * always holds the newest mail, however old.
        return sorted(uid for uid in client.search(["UID", f"{last + 1}:*", *recent]) if uid > last)

    def _consider(
        self, client: IMAPClient, uid: int, headers: bytes, size: int, role: Role
    ) -> None:
        fetched = f"fetched:{sha256(headers).hexdigest()[:32]}"
        if role != "inbox" and self._services.is_marked(fetched):
            return
        try:
            letter = read_headers(headers)
            sort = sort_of(self._receiver, letter, headers, lambda: _quotes_our_mail(client, uid))
        except (StoreUnavailable, IMAPClientError, OSError):
            raise
        except Exception:
            logger.exception("mail %d is left in the mailbox, as its headers are unreadable", uid)
            return
        if role == "archive" and self._receiver.addresses.is_sender(letter.sender):
            return  # a folder of all mail also holds what the host has sent, or is still writing
        if sort != "private" and (raw := _download(client, uid, headers, size)):
            outcome = self._receiver.receive(raw, in_junk=role == "junk")
            self._services.claim_once(fetched, int(_KNOWN_FOR.total_seconds()) + 2 * DAY)
            if sort == "ours" or outcome not in ("stranger", "automatic"):
                _mark_read(client, uid)


def _quotes_our_mail(client: IMAPClient, uid: int) -> bool:
    """The server looks for the parts of our headers that survive a replaced Message-ID."""
    return bool(client.search(["UID", str(uid), "OR", "TEXT", ".pbem@", "TEXT", "X-PBEM-Kind"]))


def _download(client: IMAPClient, uid: int, headers: bytes, size: int) -> bytes:
    """Empty if it has been deleted meanwhile."""
    if size > MAX_BYTES:  # padding stands in for the body, which would be refused unread
        return headers.ljust(MAX_BYTES + 1)
    # Some servers only estimate the size.
    return _content(client.fetch([uid], [f"BODY.PEEK[]<0.{MAX_BYTES + 1}>"]).get(uid, {}))


def _content(fetched: dict[bytes, Any]) -> bytes:
    return next((value for key, value in fetched.items() if key.startswith(b"BODY[")), None) or b""


def _mark_read(client: IMAPClient, uid: int) -> None:
    try:
        client.add_flags([uid], [SEEN], silent=True)
    except IMAPClientAbortError:
        raise
    except IMAPClientError as error:  # a flag is not worth holding up the mail behind it
        logger.warning("mail %d is stored, but cannot be marked as read: %s", uid, error)


@contextmanager
def fetching(account: Endpoint, receiver: Receiver) -> Iterator[None]:
    mailbox.note_unread(receiver.services)
    fetcher = Fetcher(account, receiver)
    fetcher.claim_mailbox()  # before the server sends or plays anything
    thread = Thread(target=fetcher.run, name="fetch_mail")
    thread.start()
    try:
        yield
    finally:
        fetcher.stopping.set()
        thread.join()
