"""Signing in to a Microsoft account. Its tokens change at each renewal, so the store keeps them."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from threading import Lock
from typing import Any

from pbem.store.database import StoreUnavailable
from pbem.store.meta import NamedValues

MICROSOFT = "https://login.microsoftonline.com/common"
_SCOPES = [f"https://outlook.office.com/{each}" for each in ("IMAP.AccessAsUser.All", "SMTP.Send")]
_TIMEOUT = 20


class NoToken(OSError):
    def __init__(self, answer: str, is_refused: bool = True) -> None:
        super().__init__(answer)
        self.is_refused = is_refused  # or else nobody could be asked


class OAuth:
    def __init__(self, meta: NamedValues, authority: str, client_id: str, user: str) -> None:
        self._meta, self._key = meta, f"oauth:{client_id}:{user}"
        self._authority, self._client_id = authority, client_id
        self._lock, self._was_refused = Lock(), False
        self._kept: str | None = None

    @cached_property
    def _client(self) -> Any:
        import msal  # large, and few hosts need it

        return msal.PublicClientApplication(
            self._client_id,
            authority=self._authority,
            instance_discovery=False,
            token_cache=msal.SerializableTokenCache(),
            verify=os.environ.get("SSL_CERT_FILE", True),
            timeout=_TIMEOUT,
        )

    @contextmanager
    def _with_tokens(self, kept: str | None) -> Iterator[Any]:
        with self._lock:
            try:
                cache = self._client.token_cache
                cache.deserialize(kept)
                yield self._client
            except (OSError, ValueError, RuntimeError) as error:
                raise NoToken(f"{self._authority}: {error}", is_refused=False) from error
            if cache.has_state_changed:
                self._meta.put(self._key, cache.serialize())

    def sign_in(self, show: Callable[[str, str], None]) -> None:
        """`show` gets the page and the code for the host's browser. Waits until they are used."""
        with self._with_tokens(None) as client:
            answer = client.initiate_device_flow(_SCOPES)
            if "user_code" in answer:
                show(answer["verification_uri"], answer["user_code"])
                answer = client.acquire_token_by_device_flow(answer)
        if "access_token" not in answer:
            raise NoToken(_cause(answer))

    def token(self) -> str:
        """An access token, renewed if need be."""
        answer = None
        try:
            self._kept = self._meta.value(self._key)
        except StoreUnavailable:  # the mail that says so needs a token too
            if self._kept is None:
                raise
        with suppress(StoreUnavailable), self._with_tokens(self._kept) as client:
            for account in client.get_accounts():
                answer = client.acquire_token_silent_with_error(
                    _SCOPES, account, force_refresh=self._was_refused
                )
            self._was_refused = False
        if not answer or "access_token" not in answer:
            raise NoToken(_cause(answer or {"error": "no token is kept"}))
        return str(answer["access_token"])

    def note_refusal(self) -> None:
        """A token can be revoked before its time, so the next one will be new."""
        self._was_refused = True


def _cause(answer: dict[str, Any]) -> str:
    return str(answer.get("error_description") or answer.get("error")).splitlines()[0]
