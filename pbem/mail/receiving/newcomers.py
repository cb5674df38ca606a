"""Joining the club by mail: the only mail from a stranger that gets an answer."""

import re
from contextlib import suppress

from pbem.folding import fold
from pbem.mail.reading.letter import Letter
from pbem.mail.reading.move_words import MoveWords
from pbem.mail.reading.phrasebook import PHRASES
from pbem.mail.reading.reply import Sender, read_reply
from pbem.mail.receiving.outcomes import Outcome
from pbem.service.club.joining import ask_to_join, confirm_joining, is_join_code, join_request
from pbem.service.games.seats import Guest
from pbem.service.inputs import MAX_NAME
from pbem.service.problems import Problem
from pbem.service.services import Services

_CODE = re.compile(r"\b[a-z2-7]{16}\b")
_JOIN = PHRASES.words("terms.join")


def join_code_in(services: Services, subject: str) -> str | None:
    return next((e for e in _CODE.findall(subject.lower()) if is_join_code(services, e)), None)


def take_join_request(services: Services, letter: Letter, code: str) -> Outcome:
    with suppress(Problem):
        ask_to_join(services, code, Guest(_name_of(letter), letter.sender))
        return "asked"
    return "stranger"


def _name_of(letter: Letter) -> str:
    """Their mail program's, or else the first line that is not the link's own word."""
    lines = (each.strip() for each in letter.body.text[:1000].splitlines())
    typed = next((each for each in lines if each and fold(each) not in _JOIN), "")
    names = (letter.sender_name, typed, letter.sender.partition("@")[0][:MAX_NAME])
    return next((each for each in names if 0 < len(each) <= MAX_NAME and "@" not in each), "")


def take_join_answer(services: Services, letter: Letter, request_id: str) -> Outcome:
    """They have asked once already, so a banner beside the `yes` is no reason to ask again."""
    reply = read_reply(letter.body, {}, Sender((letter.sender_name,)), MoveWords())
    said = {each.name for each in reply.requests if not each.is_guess}
    with suppress(Problem):
        if said == {"yes"} and join_request(services, request_id).email == letter.sender:
            confirm_joining(services, request_id)
            return "done"
    return "stranger"
