"""Compresses answers, without letting their length give away a secret on the page (BREACH)."""

from gzip import GzipFile
from io import BytesIO
from secrets import randbelow

from flask import Response, request

_SMALLEST = 1400  # bytes; less fits in one packet anyway
_MOST_PADDING = 100
_TEXTS = ("text/", "image/svg+xml")


def compress(response: Response) -> Response:
    if not (response.content_type or "").startswith(_TEXTS):
        return response
    response.vary.add("Accept-Encoding")
    is_worth_it = response.status_code != 206 and (response.content_length or 0) >= _SMALLEST
    if not (is_worth_it and request.accept_encodings["gzip"]) or _may_be_a_probe():
        return response
    response.direct_passthrough = False
    packed = BytesIO()
    # A name of random length blurs what a remark at the table could still tell.
    with GzipFile("x" * randbelow(_MOST_PADDING), "wb", 4, packed, mtime=0) as file:
        file.write(response.get_data())
    response.set_data(packed.getvalue())
    response.content_encoding = "gzip"
    if tag := response.get_etag()[0]:
        response.set_etag(tag, weak=True)
    return response


def _may_be_a_probe() -> bool:
    """Another site can make a signed-in browser ask for a page that repeats a guess."""
    is_ours = request.headers.get("Sec-Fetch-Site") in ("same-origin", "none")
    return request.is_secure and not is_ours and bool(request.cookies and request.values)
