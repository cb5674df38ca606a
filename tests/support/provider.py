"""A mail provider on loopback: Postfix and Dovecot with accounts, and a server of OAuth tokens."""

import json
import secrets
import ssl
import threading
from base64 import urlsafe_b64encode
from contextlib import ExitStack
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl

from tests.support.harness import Letter
from tests.support.mail_system import Account, Dovecot, Postfix
from tests.support.servers import eventually

GAMES = "play@example.org"


def _encoded(fields):
    return urlsafe_b64encode(json.dumps(fields).encode()).decode().rstrip("=")


class TokenServer:
    """It answers as Microsoft documents. Dovecot asks it whether a token is good."""

    def __init__(self):
        self.access, self.refresh, self.renewals = set(), set(), 0
        self.answers = ["authorization_pending"]  # to the polls, before the host has signed in
        self._servers = []

    def listen(self, certificate=None):
        tokens = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                form = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
                answer = tokens.answer(self.path.partition("?")[0], dict(parse_qsl(form)))
                body = json.dumps(answer).encode()
                self.send_response(400 if "error" in answer else 200)
                self.send_header("Content-Type", "application/json")
                self.send_header("Content-Length", str(len(body)))
                self.end_headers()
                self.wfile.write(body)

            do_GET = do_POST

            def log_message(self, *_):
                pass

        self._servers.append(server := ThreadingHTTPServer(("127.0.0.1", 0), Handler))
        if certificate:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            context.load_cert_chain(certificate)
            server.socket = context.wrap_socket(server.socket, server_side=True)
            self.authority = f"https://127.0.0.1:{server.server_port}/common"
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        return server.server_port

    def close(self):
        for server in self._servers:
            server.shutdown()
            server.server_close()

    def answer(self, path, form):
        if path.endswith("/openid-configuration"):
            ends = {
                "authorization": "authorize",
                "token": "token",
                "device_authorization": "device",
            }
            return {f"{name}_endpoint": f"{self.authority}/{end}" for name, end in ends.items()}
        if path.endswith("/device"):
            page = f"{self.authority}/page"
            return {
                "device_code": "d",
                "user_code": "ABCD",
                "verification_uri": page,
                "interval": 1,
            }
        if path == "/check":
            return {"active": form["token"] in self.access, "email": GAMES}
        if form["grant_type"] != "refresh_token":
            return {"error": self.answers.pop(0)} if self.answers else self._issue(form)
        if form["refresh_token"] not in self.refresh:
            return {"error": "invalid_grant", "error_description": "The token has expired."}
        self.renewals += 1
        return self._issue(form)

    def _issue(self, form):
        access, refresh = secrets.token_hex(1250), secrets.token_hex()
        self.access.add(access)
        self.refresh = {refresh}
        return {
            "token_type": "Bearer",
            "access_token": access,
            "refresh_token": refresh,
            "expires_in": 3600,
            "client_info": _encoded({"uid": "play", "utid": "common"}),
        }


class Provider(ExitStack):
    """Play, Anna, Boris and Host have mailboxes at example.org, and must sign in to send."""

    def __init__(self, plus=True):
        super().__init__()
        self.tokens, self.postfix = TokenServer(), self.enter_context(Postfix())
        self.callback(self.tokens.close)
        self.dovecot = dovecot = self.enter_context(Dovecot())
        self.tokens.listen(dovecot.folder / "server.pem")
        (dovecot.folder / "oauth2.conf").write_text(f"""
            introspection_mode = post
            introspection_url = http://127.0.0.1:{self.tokens.listen()}/check
            username_attribute = email
            active_attribute = active
            active_value = true
        """)
        config = dovecot.folder / "dovecot.conf"
        passwords = config.read_text().replace("passdb {", "passdb {\nmechanisms = plain login\n")
        config.write_text(f"""{passwords}
            auth_mechanisms = plain login xoauth2
            passdb {{
              driver = oauth2
              mechanisms = xoauth2
              args = {dovecot.folder}/oauth2.conf
            }}
            service auth {{
              unix_listener {self.postfix.folder}/queue/private/auth {{
                mode = 0666
              }}
            }}
            service anvil {{
              unix_listener anvil-auth-penalty {{
                mode = 0
              }}
            }}
        """)
        dovecot.start()
        self.accounts = {name: Account(dovecot, name) for name in ("play", "anna", "boris", "host")}
        boxes = (f"{name}@example.org={each.maildir}/" for name, each in self.accounts.items())
        self._postfix_settings = {
            "virtual_mailbox_maps": f"inline:{{ {' '.join(boxes)} }}",
            "recipient_delimiter": "+" if plus else "",
            "smtpd_sasl_auth_enable": "yes",
            "smtpd_sasl_type": "dovecot",
            "smtpd_sasl_path": "private/auth",
            "smtpd_sender_restrictions": "permit_sasl_authenticated, "
            f"check_sender_access inline:{{ {GAMES}=reject }}",
        }
        self.restart_postfix()

    def restart_postfix(self, **changes):
        self.postfix.start("lmtp", **self._postfix_settings | changes)

    @property
    def options(self):
        """For `pbem setup`."""
        imap = f"imaps://127.0.0.1:{self.dovecot.tls_port}"
        return ["--address", GAMES, "--imap", imap, "--smtp", self.postfix.url]

    def collect(self, names, *kinds):
        """Wait for a mail of such a kind to one of these, and throw away those before it."""

        def take():
            for name in names:
                for file in self.accounts[name].maildir.glob("new/*"):
                    letter = Letter(file.read_bytes())
                    file.unlink()
                    if letter.kind in kinds:
                        return letter
            return None

        return eventually(take, 30)
