"""Telling the club's chat, through Apprise."""

import logging
from contextlib import suppress

from pbem.present.club import announcement_in_words
from pbem.present.words import words_in
from pbem.service.club.announcing import CHAT_TROUBLE, CHAT_URL, announce_turns, next_announcement
from pbem.service.services import Services
from pbem.store.application import DamagedGame

logger = logging.getLogger(__name__)


def tell_chat(services: Services) -> None:
    """What the chat does not take is tried again for a day."""
    store = services.store
    if not (url := store.meta.value(CHAT_URL)):
        return
    announce_turns(services)
    while news := next_announcement(services):
        text = ""
        with suppress(DamagedGame):
            text = announcement_in_words(words_in(services.language), services, news)
        delivered = not text or _notify(url, text)
        with store.transaction():
            store.meta.put(CHAT_TROUBLE, "" if delivered else "yes")
            if delivered:
                store.announcements.remove(news.id)
        if not delivered:
            logger.warning("the club's chat takes no message")
            return


def _notify(url: str, text: str) -> bool:
    try:
        from apprise import Apprise, NotifyFormat
    except ImportError:
        return False
    # A name such as @everyone must stay a name.
    return bool(Apprise(url).notify(text.replace("@", "@\u200b"), body_format=NotifyFormat.TEXT))
