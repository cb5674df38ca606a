"""The tokens in reply addresses, return paths and Message-IDs. Mailed ones must keep working."""

from collections.abc import Iterable
from hashlib import sha256

from msgspec import Struct

from pbem.service.keys import ADDRESS_SIGNATURE, same, to_base32
from pbem.service.people.tokens import occupant
from pbem.service.services import Services
from pbem.store.people import Person
from pbem.store.questions import Question
from pbem.store.seats import Seat
from pbem.store.store import ID_LENGTH

_REPLY, _CHOICES, _QUESTION, _PERSON, _UNSUBSCRIBE, _JOIN, _BOUNCE, _PROBE = "rcqmujbp"
# A token has no room left, so a digest of the choices replaces the prompt's leading zeros.
_ZEROS = "aa"


class AnsweredMail(Struct, frozen=True):
    """What a reply's token tells of the mail that it answers."""

    person: Person
    seat: Seat | None = None
    prompt: str | None = None
    choices_digest: str = ""  # of its ready moves, if it had any
    question: Question | None = None


def _signed(services: Services, kind: str, body: str, *fields: object) -> str:
    return kind + body + services.keys.sign(*fields, length=ADDRESS_SIGNATURE)


def _subject_of(token: str) -> str:
    return token[1 : 1 + ID_LENGTH]


def reply_token(services: Services, seat: Seat, person: Person, prompt: str | None) -> str:
    fields = ("reply", seat.id, person.epoch, prompt or "")
    return _signed(services, _REPLY, seat.id + (prompt or ""), *fields)


def digest_of_choices(moves: Iterable[str]) -> str:
    """So that a number is not read against another list, as after an upgrade."""
    return to_base32(sha256("\n".join(moves).encode()).digest())[: len(_ZEROS)]


def choices_token(services: Services, seat: Seat, person: Person, prompt: str, digest: str) -> str:
    """For a mail that numbers the position's ready moves."""
    if not prompt.startswith(_ZEROS):
        return reply_token(services, seat, person, prompt)
    body = seat.id + digest + prompt.removeprefix(_ZEROS)
    return _signed(services, _CHOICES, body, "choices", body, person.epoch)


def question_token(services: Services, person: Person, question: str) -> str:
    return _signed(services, _QUESTION, question, "question", question, person.epoch)


def personal_token(services: Services, person: Person) -> str:
    """For a mail that is about no one game."""
    return _signed(services, _PERSON, person.id, "personal", person.id, person.epoch)


def open_answered(services: Services, token: str) -> AnsweredMail | None:
    if token.startswith(_QUESTION):
        return _open_question(services, token)
    if token.startswith(_PERSON):
        person = services.store.people.get(_subject_of(token))
        is_valid = person and same(token, personal_token(services, person))
        return AnsweredMail(person) if person and is_valid else None
    found = occupant(services, _subject_of(token), token[1 + ID_LENGTH : -ADDRESS_SIGNATURE])
    if found is None:
        return None
    seat, person, prompt, digest = found.seat, found.person, found.detail, ""
    expected = reply_token(services, seat, person, prompt)
    if token.startswith(_CHOICES):
        digest, prompt = prompt[: len(_ZEROS)], _ZEROS + prompt[len(_ZEROS) :]
        expected = choices_token(services, seat, person, prompt, digest)
    return AnsweredMail(person, seat, prompt or None, digest) if same(token, expected) else None


def _open_question(services: Services, token: str) -> AnsweredMail | None:
    question = services.store.questions.get(_subject_of(token))
    person = services.store.people.get(question.person) if question else None
    if not (question and person and same(token, question_token(services, person, question.id))):
        return None
    found = occupant(services, question.seat) if question.seat else None
    return AnsweredMail(person, found.seat if found else None, question.prompt, "", question)


def is_question_token(token: str) -> bool:
    return token.startswith(_QUESTION)


def holder_of(services: Services, token: str) -> Person | None:
    """Whom the mail with this token was sent to."""
    found = open_answered(services, token)
    return found.person if found else open_bounce(services, token)


def join_token(request: str) -> str:
    """The request's id is long and secret, so it needs no signature."""
    return _JOIN + request


def join_request_in(token: str) -> str | None:
    return token[1:] if token.startswith(_JOIN) else None


def unsubscribe_token(services: Services, person: Person) -> str:
    """Like its link, it outlives an epoch, but not an address or a revocation."""
    fields = ("unsubscribe-mail", person.id, person.email, person.revocations)
    return _signed(services, _UNSUBSCRIBE, person.id, *fields)


def open_unsubscribe(services: Services, token: str) -> Person | None:
    person = services.store.people.get(_subject_of(token)) if token[:1] == _UNSUBSCRIBE else None
    return person if person and same(token, unsubscribe_token(services, person)) else None


def bounce_token(services: Services, person_id: str, email: str) -> str:
    """It names the address too, so that an old address's bounce cannot block a new one."""
    return _signed(services, _BOUNCE, person_id, "bounce", person_id, email)


def open_bounce(services: Services, token: str) -> Person | None:
    person = services.store.people.get(_subject_of(token))
    return (
        person if person and same(token, bounce_token(services, person.id, person.email)) else None
    )


def probe_token(services: Services, probe_id: str) -> str:
    """For the mail that `pbem doctor` sends to itself."""
    return _signed(services, _PROBE, probe_id, "probe", probe_id)


def is_probe(services: Services, token: str) -> bool:
    return same(token, probe_token(services, _subject_of(token)))
