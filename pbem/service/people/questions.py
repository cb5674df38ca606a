"""Asking a player before acting on their mail, and how often we answer at all."""

from collections.abc import Iterable, Sequence

from pbem.service.services import DAY, Services
from pbem.store.people import Person
from pbem.store.questions import IgnoredLine, Pending, Question
from pbem.store.store import new_id

# After this many answers a day for one prompt we fall silent, as the other side may be a robot.
ANSWERS_A_PROMPT = 5
MAX_IGNORED_LINES = 100
CONFIRM_WITHIN = 7 * DAY  # a command; a move can be confirmed while its prompt is open
_KEPT_FOR = 90 * DAY


def answers_left(services: Services, topic: str) -> int:
    """Count an answer. It may go unless this is negative."""
    return ANSWERS_A_PROMPT - services.store.counters.add_one(topic, services.now(), DAY)


def ask(
    services: Services,
    person: Person,
    seat: str | None,
    prompt: str | None,
    moves: Sequence[str] = (),
    pending: Pending | None = None,
) -> str:
    """Remember what one mail offers, and give the id for its token."""
    now = services.now()
    question = Question(
        new_id(), person.id, now, now + _KEPT_FOR, seat, prompt, tuple(moves), pending
    )
    with services.store.transaction():
        services.store.questions.add(question)
    return question.id


def close_question(services: Services, question_id: str) -> bool:
    """True for the one answer that counts."""
    question = services.store.questions.get(question_id, lock=True)
    if question is None or question.is_answered:
        return False
    question.is_answered = True
    services.store.questions.save(question)
    has_orders = question.pending and question.pending.orders
    return not (has_orders and question.asked + CONFIRM_WITHIN < services.now())


def pending_of(services: Services, question_id: str | None) -> Pending | None:
    question = services.store.questions.get(question_id)
    return question.pending if question else None


def ignored_lines(services: Services, person_id: str) -> set[str]:
    return services.store.ignored_lines.of(person_id)


def ignore_lines(services: Services, person: Person, keys: Iterable[str]) -> None:
    known = ignored_lines(services, person.id)
    for key in [each for each in keys if each not in known][: MAX_IGNORED_LINES - len(known)]:
        services.store.ignored_lines.add(IgnoredLine(f"{person.id} {key}", person.id, key))


def forget_ignored_lines(services: Services, person: Person) -> None:
    services.store.ignored_lines.erase(person.id)
