"""Whether a post comes from one of our own pages."""

from secrets import token_hex
from urllib.parse import urlsplit

from flask import request

from pbem.service.keys import Keys, same

PAGE_ID = "page-id"


def cookie_name(keys: Keys) -> str:
    """Browsers share cookies between ports, so each server has a name of its own."""
    return f"pbem-{keys.sign('cookie-name', length=6)}"


def new_page_id(keys: Keys) -> str:
    """New for each showing of a page, and signed for the browser that it is shown in."""
    return _signed(keys, token_hex(12))


def _signed(keys: Keys, nonce: str) -> str:
    cookie = request.cookies.get(cookie_name(keys), "")
    return f"{nonce}.{keys.sign('page', nonce, cookie)}"


def is_foreign_post(keys: Keys, base_url: str) -> bool:
    if request.method != "POST":
        return False
    if site := request.headers.get("Sec-Fetch-Site"):
        return site not in ("same-origin", "none")
    origin = request.headers.get("Origin")
    if origin == "null":  # as our own pages say, having no referrer, but so can anybody's
        page_id = request.form.get(PAGE_ID, "")
        return not same(page_id, _signed(keys, page_id.partition(".")[0]))
    base = urlsplit(base_url)
    own = (f"{base.scheme}://{base.netloc}".lower(), f"{base.scheme}://{request.host}")
    return origin is not None and origin not in own
