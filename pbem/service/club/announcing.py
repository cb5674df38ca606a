"""What the club's chat is to hear of. It has a queue of its own, so it never holds up mail."""

from time import time_ns
from typing import Literal

from pbem.service.problems import Problem, require
from pbem.service.services import DAY, Services
from pbem.store.club import Announcement
from pbem.store.store import new_id

CHAT_URL, CHAT_TURNS, CHAT_TROUBLE = "chat-url", "chat-turns", "chat-trouble"
_RETRY_SECONDS = 300


def set_chat(services: Services, url: str, turns: bool) -> None:
    """`url` is Apprise's, or empty for no chat."""
    if url := url.strip():
        try:
            from apprise import Apprise
        except ImportError:
            raise Problem("chat-not-installed") from None
        require(Apprise().add(url), "bad-chat-url")
    with services.store.transaction():
        services.store.meta.put(CHAT_URL, url)
        services.store.meta.put(CHAT_TURNS, "yes" if turns else "")
        services.store.meta.put(CHAT_TROUBLE, "")


def announce(
    services: Services, topic: Literal["open-table", "result", "standings", "turn"], about: str
) -> None:
    if services.store.meta.value(CHAT_URL):
        key, now = f"{time_ns():020}{new_id(4)}", services.now()
        services.store.announcements.add(Announcement(key, topic, about, now, now + DAY))


def announce_turns(services: Services) -> None:
    """Found by looking, so that a move pays nothing for a chat that most servers lack."""
    store = services.store
    for row in store.games.unannounced() if store.meta.value(CHAT_TURNS) else ():
        with store.transaction():
            store.games.mark_announced(row.id, row.version)
            if services.claim_once(f"chat:{row.id}:{row.version}", DAY):
                announce(services, "turn", row.id)


def next_announcement(services: Services) -> Announcement | None:
    """Unless it is then removed, it comes again in a few minutes."""
    with services.store.transaction():
        if found := services.store.announcements.oldest_due(services.now()):
            found.due = services.now() + _RETRY_SECONDS
            services.store.announcements.save(found)
    return found
