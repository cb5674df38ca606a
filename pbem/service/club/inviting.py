"""Whom a player may bring to a table. Every way of naming a new address asks here."""

from pbem.service.club.contacts import contacts_of
from pbem.service.games.seats import Guest
from pbem.service.problems import require
from pbem.service.services import DAY, Services

INVITATIONS_A_DAY = 5
_MAY_INVITE = "players-may-invite"


def may_invite_strangers(services: Services) -> bool:
    return bool(services.store.meta.value(_MAY_INVITE))


def allow_inviting(services: Services, allowed: bool) -> None:
    services.store.meta.put(_MAY_INVITE, "yes" if allowed else "")


def check_invitation(services: Services, inviter: str, guest: Guest) -> None:
    """A player may name a contact's address, and a stranger's only if the host allows that."""
    known = services.store.people.sending_from(guest.email)
    is_contact = known and any(each.person == known.id for each in contacts_of(services, inviter))
    require(is_contact or may_invite_strangers(services), "inviting-not-allowed")


def count_invitation(services: Services, inviter: str) -> None:
    require(services.consume_quota(f"invite:{inviter}", INVITATIONS_A_DAY, DAY), "too-often")
