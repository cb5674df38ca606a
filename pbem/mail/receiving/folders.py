"""The folders, besides the inbox, in which a reply may have come to lie."""

from typing import Literal, TypeAlias

from imapclient import IMAPClient

from pbem.service.inputs import comparable

Role: TypeAlias = Literal["inbox", "junk", "archive"]

_MARKS: dict[bytes, Role] = {b"\\junk": "junk", b"\\archive": "archive", b"\\all": "archive"}
_NAMES: dict[Role, tuple[str, ...]] = {
    "junk": ("junk", "spam", "bulk", "nevyzadan"),
    "archive": ("archiv", "all mail", "vsechny zpravy"),
}
_NEVER = {b"\\noselect", b"\\nonexistent", b"\\drafts", b"\\sent", b"\\trash"}


def further_folders(client: IMAPClient) -> dict[str, Role]:
    """Those that are marked so (RFC 6154), or whose name or parent's name begins so."""
    found: dict[str, Role] = {}
    for flags, separator, name in client.list_folders():
        marks = {flag.lower() for flag in flags}
        path = [comparable(each) for each in name.split((separator or b"/").decode())]
        roles = [role for mark, role in _MARKS.items() if mark in marks]
        roles += [role for role, names in _NAMES.items() if any(e.startswith(names) for e in path)]
        if roles and not marks & _NEVER:
            found[name] = roles[0]
    # Junk comes first, as a folder of all mail may hold it too.
    return dict(sorted(found.items(), key=lambda each: each[1] != "junk"))
