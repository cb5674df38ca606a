"""A whole server inside the test's process: real store, pages and mail, with a clock to turn."""

import re
from contextlib import contextmanager
from datetime import UTC, datetime
from email import policy
from email.message import EmailMessage
from email.parser import BytesParser
from email.utils import make_msgid
from types import SimpleNamespace

from msgspec.structs import asdict

from pbem.actions.actor import Actor, Proof
from pbem.actions.performing import offered_at_table, perform
from pbem.bootstrap import assemble
from pbem.bot.choice import greedy_move
from pbem.games.titles import default_title
from pbem.mail.sending.transport import Refused
from pbem.scheduler.once import run_once
from pbem.service.games.loading import load_table, lock_table
from pbem.service.games.playing import play_move
from pbem.service.games.seats import BOT, Guest
from pbem.service.games.starting import NewGame, create_game
from pbem.service.people.preferences import set_preferences
from pbem.settings import load_settings
from pbem.store.games import Pace
from pbem.store.people import Preferences
from pbem.web.app import create_app

BASE_URL = "http://localhost"
TUESDAY_NOON = int(datetime(2027, 1, 5, 12, tzinfo=UTC).timestamp())


def think_greedily(title, position):
    """The Cathedral's real bot is too slow for most tests."""
    return greedy_move(position) if title is default_title() else title.bot_move(position)


def address(name):
    return f"{name.lower()}@example.org"


def guest(name):
    if isinstance(name, Guest):
        return name
    return BOT if name == "bot" else Guest(name, address(name))


class Letter:
    """A mail as its reader sees it."""

    def __init__(self, raw, return_path=""):
        self.raw, self.return_path = raw, return_path
        self.message = BytesParser(policy=policy.default).parsebytes(raw)
        self.to, self.kind = str(self.message["To"]), self.message["X-PBEM-Kind"]

    def __repr__(self):
        return f"<{self.kind} to {self.to}>"

    def __getitem__(self, header):
        return self.message[header]

    @property
    def text(self):
        return self.message.get_body(("plain",)).get_content().replace("\r\n", "\n")

    @property
    def html(self):
        return self.message.get_body(("html",)).get_content()

    @property
    def links(self):
        return re.findall(r"https?://\S+", self.text)

    @property
    def link(self):
        return self.links[0]

    @property
    def log(self):
        (attachment,) = self.message.iter_attachments()
        return attachment.get_content()

    def reply(self, text, **headers):
        """The bytes of an answer. A header given as None is left out."""
        answer = EmailMessage(policy.SMTP.clone(max_line_length=200))
        usual = {
            "From": self.to,
            "To": self["Reply-To"] or self["From"],
            "Subject": f"Re: {self['Subject']}",
            "Message-ID": make_msgid(domain="example.org"),
            "In-Reply-To": self["Message-ID"].strip(),
        }
        for name, value in (usual | {k.replace("_", "-"): v for k, v in headers.items()}).items():
            if value is not None:
                answer[name] = str(value)
        answer.set_content(text)
        return answer.as_bytes()


class Harness:
    def __init__(self, environment):
        self.environment = {
            "PBEM_BASE_URL": BASE_URL,
            "PBEM_TIMEZONE": "UTC",
            "PBEM_HOST_EMAIL": address("host"),
            "PBEM_MAIL_FROM": "Cathedral <play@games.example.org>",
            "PBEM_INBOUND_URL": "pipe:",
            **environment,
        }
        self.now = TUESDAY_NOON
        self.sent = []
        self.unknown_addresses = set()
        self._start()

    def _start(self):
        self.parts = assemble(load_settings(self.environment), lambda: self.now)
        self.services, self.store = self.parts.services, self.parts.services.store
        if "PBEM_SMTP_URL" not in self.environment:
            self.parts.postman.transport = self
        self._app = None

    @property
    def app(self):
        """Made at its first use, since compiling the routes takes longer than most tests."""
        self._app = self._app or create_app(self.parts.web)
        return self._app

    @property
    def web(self):
        return self.app.test_client(use_cookies=False)

    def restart(self, **environment):
        self.close()
        self.environment |= environment
        self._start()

    def close(self):
        self.parts.close()

    @contextmanager
    def session(self):
        yield self._deliver

    def _deliver(self, envelope):
        if envelope.recipient in self.unknown_addresses:
            raise Refused("550 5.1.1 no such user", about_recipient=True)
        self.sent.append(Letter(envelope.raw, envelope.sender))

    def mail(self, hours=0):
        """Let time pass, do what is due, and return the mail that this sent."""
        self.now += int(hours * 3600)
        before = len(self.sent)
        list(run_once(self.services, self.parts.postman, think_greedily))
        return self.sent[before:]

    def mail_to(self, name, hours=0):
        """The one mail that this person gets now."""
        (letter,) = (each for each in self.mail(hours) if each.to == address(name))
        return letter

    def receive(self, raw, *envelope):
        return self.parts.receiver.receive(raw, *envelope)

    def new_game(self, *names, start=True, rules="standard", **pace):
        players = tuple(map(guest, names or ("Anna", "Boris")))
        return create_game(self.services, NewGame(players, rules, start, Pace(**pace))).row.id

    def table(self, game):
        return load_table(self.services, game)

    def person(self, name):
        return self.services.store.people.at(address(name))

    @contextmanager
    def seated(self, game, name):
        with lock_table(self.services, game) as table:
            yield table, next(seat for seat in table.seats if seat.name == name)

    def act(self, game, name, action, *arguments):
        """Call a service that takes a table and a seat."""
        with self.seated(game, name) as (table, seat):
            return action(table, seat, *arguments)

    def actor(self, name, game=None):
        """This person, signed in, and at their seat if a game is given."""
        person = self.person(name).id
        seat = self.table(game).seat_of(person) if game else None
        return Actor(self.services, Proof.PERSON, person, game, seat and seat.id)

    def perform(self, name, action, game=None):
        return perform(self.actor(name, game), action, agreed=True)

    def as_host(self, action, game=None):
        return perform(Actor(self.services, Proof.HOST, game=game), action, agreed=True)

    def prefer(self, name, **preferences):
        set_preferences(self.services, self.person(name).id, Preferences(**preferences))

    def move(self, game, text=None):
        """Play for whoever is to move; a sensible move unless one is given."""
        with lock_table(self.services, game) as table:
            text = text or greedy_move(table.aggregate.position)
            move = play_move(table, table.to_move, table.aggregate.prompt, text, "api")[1]
        return SimpleNamespace(**asdict(move), after=table.aggregate.position)

    def finish(self, game):
        while self.table(game).running:
            self.move(game)

    def browser(self, name=None):
        """A client that keeps cookies, signed in by mail if a name is given."""
        client = self.app.test_client()
        if name:
            client.post("/", data={"email": address(name)})
            (letter,) = (each for each in self.mail() if each.kind == "sign-in")
            client.post(letter.link)
        return client

    def everything_stored(self):
        events = self.store.database.execute("SELECT COUNT(*) FROM stored_events")[0][0]
        # A running server changes these by itself.
        others = "id NOT IN ('heartbeat', 'backup-serial', 'backup-phrase') ORDER BY id"
        rows = [table.where(others) for table in self.store.tables]
        return events, rows


def kinds(letters):
    return sorted((letter.kind, letter.to.partition("@")[0]) for letter in letters)


def possible(table, seat):
    """The names of the actions that this seat is offered."""
    return offered_at_table(Actor(table.services, Proof.PERSON, seat.person, table.row.id, seat.id))
