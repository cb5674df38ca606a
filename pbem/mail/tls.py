"""Whom we trust on an encrypted connection."""

import ssl

import certifi


def tls_context() -> ssl.SSLContext:
    """Python from python.org comes with no root certificates on macOS, so we bring Mozilla's."""
    context, system = ssl.create_default_context(), ssl.get_default_verify_paths()
    if not (system.cafile or system.capath):
        context.load_verify_locations(certifi.where())
    return context
