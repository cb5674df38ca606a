"""The games have a folder of their own in the IMAP mailbox, for their backup and their claim."""

from dataclasses import dataclass
from email import policy
from email.message import EmailMessage
from email.parser import BytesHeaderParser, BytesParser
from email.utils import formatdate, make_msgid
from typing import Any

from imapclient import FLAGGED, SEEN, IMAPClient
from imapclient.exceptions import IMAPClientError

FOLDER = "pbem-backups"
_EXPLANATION = "Your game server keeps this mail here, and renews it. Please leave it.\n"


@dataclass(frozen=True)
class Item:
    uid: int
    value: str  # of the header that marks its kind
    is_flagged: bool


class OwnFolder:
    """An item is a mail that is marked by one header. Nothing else in the folder is touched."""

    def __init__(self, client: IMAPClient) -> None:
        self._client = client
        names = (name for _, _, name in client.list_folders(pattern=f"*{FOLDER}"))
        self._name: str | None = min(names, key=len, default=None)

    def items(self, header: str) -> list[Item]:
        """The oldest comes first."""
        if self._name is None:
            return []
        self._client.select_folder(self._name)
        found = self._client.fetch(self._client.search(), ["FLAGS", "BODY.PEEK[HEADER]"])
        return [
            Item(uid, value, FLAGGED in found[uid].get(b"FLAGS", ()))
            for uid in sorted(found)
            if (value := _header(found[uid], header))
        ]

    def add(self, header: str, value: str, subject: str, attachment: bytes = b"") -> None:
        mail = EmailMessage(policy.SMTP.clone(max_line_length=200))
        mail["From"], mail["Subject"], mail[header] = "pbem <pbem@localhost>", subject, value
        mail["Date"], mail["Message-ID"] = formatdate(), make_msgid(domain="localhost")
        mail.set_content(_EXPLANATION)
        if attachment:
            mail.add_attachment(attachment, "application", "octet-stream", filename="backup.age")
        self._client.append(self._name or self._create(), mail.as_bytes(), [SEEN])

    def largest_mail(self) -> int | None:
        """This is the limit in bytes, if the server names one (RFC 7889)."""
        named = (each.partition(b"=") for each in self._client.capabilities())
        return next((int(size) for key, _, size in named if key == b"APPENDLIMIT" and size), None)

    def _create(self) -> str:
        """Some servers allow a folder only below the inbox, and say so in their namespace."""
        client = self._client
        personal = client.namespace().personal if client.has_capability("NAMESPACE") else None
        self._name = f"{personal[0][0] if personal else ''}{FOLDER}"
        try:
            client.create_folder(self._name)
        except IMAPClientError:
            if not client.folder_exists(self._name):  # another server may have been quicker
                raise
        return self._name

    def attachment(self, item: Item) -> bytes:
        raw = self._client.fetch([item.uid], ["BODY.PEEK[]"]).get(item.uid, {}).get(b"BODY[]")
        parts = BytesParser(policy=policy.default).parsebytes(raw or b"").iter_attachments()
        return next((bytes(part.get_content()) for part in parts), b"")

    def flag(self, items: list[Item]) -> None:
        self._client.add_flags([item.uid for item in items], [FLAGGED], silent=True)

    def delete(self, items: list[Item]) -> None:
        if uids := [item.uid for item in items]:
            if self._client.has_capability("X-GM-EXT-1"):  # Gmail would only archive them
                self._client.add_gmail_labels(uids, ["\\Trash"], silent=True)
            self._client.delete_messages(uids, silent=True)
            self._client.expunge()


def _header(fetched: dict[bytes, Any], name: str) -> str:
    raw = fetched.get(b"BODY[HEADER]") or b""  # another server may just have deleted the mail
    return str(BytesHeaderParser().parsebytes(raw).get(name, "")).strip()
