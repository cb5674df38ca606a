"""Whether the store is sound and takes a write, and whether the running server is well."""

import json
from contextlib import suppress
from http.client import HTTPException
from typing import get_args
from urllib.error import HTTPError

from pbem.mail.doctor.findings import Finding
from pbem.mail.doctor.links import opener_for
from pbem.present.health import trouble_in_words
from pbem.present.words import words_in
from pbem.service.health import examine_store, try_writing
from pbem.service.pulse import Trouble
from pbem.service.services import Services
from pbem.store.database import StoreTrouble, StoreUnavailable
from pbem.translator import Translator

_TIMEOUT = 10


def check_store(services: Services) -> Finding:
    """This raises `StoreUnavailable`, which `store_finding` puts into words."""
    examine_store(services)
    try_writing(services)
    words, games = words_in(services.language), services.store.games.count()
    text = words._("It is sound, and can be written. Games in it: {n}.", n=games)
    return Finding("ok", "Store", text)


def store_finding(words: Translator, error: StoreUnavailable) -> Finding:
    text = f"{_advice(words, error.trouble)} ({error})"
    return Finding("FIX", "Store", text, "PBEM_DATABASE_URL, PBEM_DATA_DIR")


def check_server(words: Translator, base_url: str) -> Finding | None:
    """Return the trouble that a running server reports, which no other process can see."""
    with suppress(OSError, HTTPException, ValueError):  # the check of the links reports these
        try:
            opener_for(base_url).open(f"{base_url}/healthz", timeout=_TIMEOUT).close()
        except HTTPError as answer:
            with answer:
                body = json.loads(answer.read(10_000))
            trouble = body.get("trouble") if isinstance(body, dict) else None
            if trouble and trouble in (*get_args(StoreTrouble), "stalled"):
                return Finding("FIX", "Server", _advice(words, trouble))
    return None


def _advice(words: Translator, trouble: Trouble) -> str:
    return " ".join(trouble_in_words(words, trouble))
