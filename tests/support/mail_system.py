"""Postfix and Dovecot of the tests' own, on loopback. Postfix is set up by the manual's recipe."""

import os
import pwd
import re
import shutil
import signal
import smtplib
import socket
import subprocess
import tempfile
import threading
import uuid
from contextlib import suppress
from pathlib import Path

import trustme
from imapclient import IMAPClient

from tests.support.harness import Letter
from tests.support.servers import eventually, free_port, pbem

MANUAL = Path(__file__).parents[2] / "docs" / "mail-setup.md"
POSTFIX, DOVECOT = Path("/usr/lib/postfix/sbin/master"), Path("/usr/sbin/dovecot")
PASSWORD, CZECH_PASSWORD = "open-sesame", "sezame-otevři-se"
_NOBODY = pwd.getpwnam("nobody")


def why_no_mail_system():
    if not (POSTFIX.exists() and DOVECOT.exists()):
        return "Debian's Postfix and Dovecot are not installed"
    return "Postfix and Dovecot start only as root" if os.geteuid() else None


def manual_blocks(language):
    return re.findall(rf"```{language}\n(.*?)```", MANUAL.read_text(), re.DOTALL)


def _settings_in(text):
    pairs = (line.partition("=") for line in text.strip().splitlines())
    return {name.strip(): value.strip() for name, _, value in pairs}


class _Daemon:
    def __init__(self):
        # pytest's own folders are closed to the users that these servers work as.
        self.folder = Path(tempfile.mkdtemp(prefix="pbem-mail-"))
        self.folder.chmod(0o755)
        self.port, self._process = free_port(), None

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop()
        shutil.rmtree(self.folder)

    @property
    def log(self):
        return (self.folder / "log").read_text()

    def _directory(self, name, owner):
        path = self.folder / name
        path.mkdir(parents=True)
        shutil.chown(path, owner)
        return path

    def _launch(self, *command):
        with (self.folder / "log").open("a") as log:
            self._process = subprocess.Popen(
                command, stdout=log, stderr=log, start_new_session=True
            )
        eventually(self._greets, 20)

    def _greets(self):
        assert self._process.poll() is None, self.log
        try:
            with socket.create_connection(("127.0.0.1", self.port), timeout=10) as connection:
                return connection.recv(100)
        except OSError:
            return False

    def stop(self):
        if self._process:
            self._process.terminate()
            self._process.wait(30)
            with suppress(ProcessLookupError):  # Dovecot lets busy workers outlive it
                os.killpg(self._process.pid, signal.SIGKILL)
            self._process = None


class Dovecot(_Daemon):
    """Every user exists, with either password."""

    def __init__(self):
        super().__init__()
        self.tls_port, self.homes = free_port(), self._directory("homes", "nobody")
        self.authority = self.folder / "authority.pem"
        authority = trustme.CA()
        authority.cert_pem.write_to_path(self.authority)
        certificate = authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem
        certificate.write_to_path(self.folder / "server.pem")
        (self.folder / "dovecot.conf").write_text(f"""
            base_dir = {self.folder}/run
            state_dir = {self.folder}/state
            log_path = {self.folder}/log
            protocols = imap
            listen = 127.0.0.1
            login_trusted_networks = 127.0.0.1
            auth_failure_delay = 0
            mail_location = maildir:~/Maildir
            mail_fsync = never
            ssl_cert = <{self.folder}/server.pem
            ssl_key = <{self.folder}/server.pem
            passdb {{
              driver = static
              args = password={PASSWORD}
            }}
            passdb {{
              driver = static
              args = password={CZECH_PASSWORD}
            }}
            userdb {{
              driver = static
              args = uid={_NOBODY.pw_uid} gid={_NOBODY.pw_gid} home={self.homes}/%n
            }}
            service imap-login {{
              inet_listener imap {{
                port = {self.port}
              }}
              inet_listener imaps {{
                port = {self.tls_port}
              }}
            }}
        """)

    def start(self):
        self._launch(DOVECOT, "-F", "-c", self.folder / "dovecot.conf")

    def new_account(self):
        return Account(self, uuid.uuid4().hex)


class Account:
    """A mailbox as its owner's mail program sees it."""

    def __init__(self, dovecot, user):
        self._dovecot, self.user = dovecot, user
        self.maildir = dovecot.homes / user / "Maildir"

    def url(self, scheme="imap", password=PASSWORD):
        port = self._dovecot.tls_port if scheme == "imaps" else self._dovecot.port
        return f"{scheme}://{self.user}:{password}@127.0.0.1:{port}/INBOX"

    def client(self):
        client = IMAPClient("127.0.0.1", self._dovecot.port, ssl=False, timeout=30)
        client.login(self.user, PASSWORD)
        client.select_folder("INBOX", readonly=True)
        return client

    def add(self, raw, flags=(), arrived=None):
        """Returns its UID."""
        with self.client() as client:
            answer = client.append("INBOX", raw, flags, arrived)
        return int(re.search(rb"APPENDUID \d+ (\d+)", answer)[1])

    def uids(self, criterion):
        with self.client() as client:
            return sorted(client.search(criterion))


_SERVICES = """
cleanup unix n - n - 0 cleanup
qmgr unix n - n 300 1 qmgr
rewrite unix - - n - - trivial-rewrite
bounce unix - - n - 0 bounce
defer unix - - n - 0 bounce
trace unix - - n - 0 bounce
flush unix n - n - 0 flush
proxymap unix - - n - - proxymap
error unix - - n - - error
retry unix - - n - - error
virtual unix - n n - - virtual
smtp unix - - n - - smtp
lmtp unix - - n - - lmtp
anvil unix - - n - 1 anvil
scache unix - - n - 1 scache
postlog unix-dgram n - n - 1 postlogd
"""
_QUEUES = "incoming active deferred bounce defer trace flush hold corrupt private public"


class Postfix(_Daemon):
    """It also plays the provider of Anna and Boris, and of Gone, whose mailbox is no more."""

    def __init__(self):
        super().__init__()
        self.url, self.pbem_port = f"smtp://127.0.0.1:{self.port}", free_port()
        self.pbem_config = self.folder / "pbem.toml"
        for name in _QUEUES.split():
            self._directory(f"queue/{name}", "postfix")
        for name, owner in {"queue/pid": "root", "etc": "root", "data": "postfix"}.items():
            self._directory(name, owner)
        self._boxes = self._directory("boxes", "nobody")
        self._pipe = _PipeHatch(self._directory("pipe", "nobody"))

    def __exit__(self, *_):
        self._pipe.close()
        super().__exit__()

    def start(self, way, account=None, **changes):
        """Returns the PBEM_INBOUND_URL at which our mail then arrives."""
        self.stop()
        lmtp, smtp, pipe = map(_settings_in, manual_blocks("ini"))
        to_account = {"transport_maps": "inline:{ play@games.example.org=virtual: }"}
        recipe = lmtp | {"lmtp": {}, "smtp": smtp, "pipe": pipe, "imap": to_account}[way]
        recipe = {name: text.replace("2424", str(self.pbem_port)) for name, text in recipe.items()}
        settings = recipe | self._sandbox(account) | changes
        etc = self.folder / "etc"
        (etc / "main.cf").write_text("".join(f"{k} = {v}\n" for k, v in settings.items()))
        (etc / "master.cf").write_text(self._services())
        for file in etc.iterdir():
            os.utime(file, (0, 0))  # Postfix waits for a new file to cool off
        self._launch(POSTFIX, "-c", etc)
        if way == "imap":
            return account.url()
        return "pipe:" if way == "pipe" else f"{way}://127.0.0.1:{self.pbem_port}"

    def _services(self):
        (pipe,) = manual_blocks("text")
        pipe = pipe.replace("/opt/pbem/bin/pbem", f"/bin/sh {self._pipe.script}")
        pipe = pipe.replace("/etc/pbem/pbem.toml", str(self.pbem_config))
        pipe = pipe.replace("user=pbem", "user=nobody")
        return f"127.0.0.1:{self.port} inet n - n - - smtpd{_SERVICES}{pipe}"

    def _sandbox(self, account):
        boxes = {f"{name}@example.org": self._boxes / name for name in ("anna", "boris", "host")}
        boxes |= {"play@games.example.org": account.maildir} if account else {}
        return _settings_in(f"""
            compatibility_level = 3.6
            queue_directory = {self.folder}/queue
            data_directory = {self.folder}/data
            maillog_file_prefixes = {self.folder}
            maillog_file = {self.folder}/log
            inet_interfaces = 127.0.0.1
            inet_protocols = ipv4
            mynetworks = 127.0.0.1
            default_transport = error:no mail leaves this machine
            relay_transport = error:no mail leaves this machine
            local_transport = error:no mail goes to the users of this machine
            smtp_dns_support_level = disabled
            lmtp_dns_support_level = disabled
            smtpd_peername_lookup = no
            in_flow_delay = 0
            alias_maps =
            virtual_mailbox_domains = example.org
            virtual_alias_maps = inline:{{ gone@example.org=unknown@example.org }}
            virtual_mailbox_base = /
            virtual_mailbox_maps = inline:{{ {" ".join(f"{k}={v}/" for k, v in boxes.items())} }}
            virtual_uid_maps = static:{_NOBODY.pw_uid}
            virtual_gid_maps = static:{_NOBODY.pw_gid}
        """)

    def send(self, sender, recipient, raw):
        with smtplib.SMTP("127.0.0.1", self.port, "example.org", timeout=30) as client:
            client.sendmail(sender, recipient, raw)

    def collect(self, *kinds):
        """Wait for a player's or the host's mail of such a kind, and throw away those before it."""

        def take():
            for file in self._boxes.glob("*/new/*"):
                letter = Letter(file.read_bytes())
                file.unlink()
                if letter.kind in kinds:
                    return letter
            return None

        return eventually(take, 30)


class _PipeHatch:
    """Postfix never pipes as root, and no other user may be able to read the tests' Python.

    So its command is a script that leaves the input and arguments here. We run the real command
    with just those, and the script exits as that did.
    """

    def __init__(self, folder):
        self._folder, self.script = folder, folder.with_suffix(".sh")
        self.script.write_text(f"""
            cd "$(mktemp -d {folder}/XXXXXX)" && cat > mail || exit 75
            printf '%s\\n' "$PBEM_CONFIG" "$@" > draft && mv draft call
            while [ -d "$PWD" ] && [ ! -s status ]; do sleep 0.05; done
            exit "$(cat status)"
        """)
        self.script.chmod(0o644)
        self._closing = threading.Event()
        self._thread = threading.Thread(target=self._serve, daemon=True)
        self._thread.start()

    def _serve(self):
        while not self._closing.wait(0.05):
            for call in self._folder.glob("*/call"):
                config, *arguments = call.read_text().splitlines()
                call.unlink()
                with call.with_name("mail").open("rb") as mail:
                    done = pbem({"PBEM_CONFIG": config}, *arguments, stdin=mail)
                call.with_name("status").write_text(str(done.returncode))
                call.with_name("status").chmod(0o644)

    def close(self):
        self._closing.set()
        self._thread.join()
