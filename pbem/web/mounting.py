"""Serving under the base URL's path, whether or not the proxy in front takes that path off."""

from collections.abc import Iterable
from urllib.parse import quote, unquote, urlsplit
from wsgiref.types import StartResponse, WSGIEnvironment

from flask import Flask, Request
from werkzeug.routing import MapAdapter


class MountedApp(Flask):
    def __init__(self, import_name: str, base_url: str) -> None:
        super().__init__(import_name)
        base = urlsplit(base_url)
        self._scheme = base.scheme
        self._prefix = unquote(base.path).encode().decode("latin-1")  # as WSGI spells a path

    def wsgi_app(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        path = environ.get("PATH_INFO", "")
        if f"{path}/".startswith(f"{self._prefix}/"):
            path = path.removeprefix(self._prefix)
        environ.update(SCRIPT_NAME=self._prefix, PATH_INFO=path or "/")
        environ["wsgi.url_scheme"] = self._scheme
        return super().wsgi_app(environ, start_response)

    def create_url_adapter(self, request: Request | None) -> MapAdapter | None:
        """Werkzeug escapes all of an address but this part."""
        if adapter := super().create_url_adapter(request):
            adapter.script_name = quote(adapter.script_name)
        return adapter
