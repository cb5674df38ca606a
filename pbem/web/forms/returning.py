"""Answer a post with a page of the site, as if the browser had asked for that page."""

from io import BytesIO
from urllib.parse import quote, unquote, urlsplit

from flask import Response, current_app, g, request
from werkzeug.exceptions import HTTPException

from pbem.web.forms.state import Failure

_MOST_REDIRECTS = 3


def form_again(failure: Failure) -> Response | None:
    """The form's own page: the nearest one at or above the address that it was sent to."""
    g.failure = failure
    path, query = quote(request.path), request.query_string.decode("latin-1")
    while (found := page_at(f"{quote(request.script_root)}{path}?{query}")) is None and path != "/":
        path = path.rpartition("/")[0] or "/"
    return found


def page_at(address: str) -> Response | None:
    for _ in range(_MOST_REDIRECTS):
        parts = urlsplit(address)
        path = unquote(parts.path).removeprefix(request.script_root)
        environ = request.environ | {
            "REQUEST_METHOD": "GET",
            "PATH_INFO": path.encode().decode("latin-1"),
            "QUERY_STRING": parts.query,
            "CONTENT_LENGTH": "0",
            "wsgi.input": BytesIO(),
        }
        with current_app.request_context(environ):
            try:
                current_app.preprocess_request()
                response = current_app.make_response(current_app.dispatch_request())
            except HTTPException:
                return None
        if not response.location:
            return response
        address = response.location
    return None
