"""This module accounts for each line of a reply. What is not understood is kept as a doubt."""

import re
from collections.abc import Collection, Iterator, Mapping
from hashlib import sha256
from itertools import islice

from msgspec import Struct
from msgspec.structs import replace

from pbem.mail.reading.body import Body
from pbem.mail.reading.clauses import LineParser, Request
from pbem.mail.reading.courtesy import Courtesy
from pbem.mail.reading.move_words import Clause, MoveWords
from pbem.mail.reading.own_lines import own_lines
from pbem.mail.reading.phrasebook import PHRASES
from pbem.mail.reading.quoting import UNREAD, LineKind, MailLine
from pbem.mail.reading.signatures import Signatures, is_stock_footer
from pbem.mail.reading.wording import plain_words
from pbem.mail.reading.work import TooMuchWork

MAX_OWN_LINES = 300
MAX_OWN_CHARACTERS = 20_000
_SAY = re.compile(
    rf"(?:^|[;,.] ?){PHRASES.written_pattern('chat.say')}[:,]?\s(?=\s*+\S)", re.IGNORECASE
)
_BULLET = re.compile(r"(?:[-*•]|(?P<number>\d\d?)[.)])\s++(?=[^\W\d])")
_JOINT = re.compile(rf"(?:{PHRASES.pattern('small_words.between_steps')} ?)+")
_WRAP_COLUMNS = range(68, 81)


class Sender(Struct, frozen=True):
    """This is what is known of who writes."""

    names: tuple[str, ...] = ()  # their own, and the others' at the table
    ignored: Collection[str] = ()  # the keys of the lines to which they have said `always`


class Passage(Struct, frozen=True):
    """A passage is a line that speaks of a move, or is not understood, or both."""

    text: str
    clauses: tuple[Clause, ...]
    is_clear: bool
    number: int | None = None  # with which it began, like an item of a list
    has_request: bool = False

    @property
    def has_mentions(self) -> bool:
        return any(clause.mentions for clause in self.clauses)

    @property
    def is_firm(self) -> bool:
        return any(clause.is_firm or clause.is_mended for clause in self.clauses)


class Reply(Struct, frozen=True):
    passages: tuple[Passage, ...] = ()
    requests: tuple[Request, ...] = ()
    say: str = ""
    small_talk: tuple[str, ...] = ()  # harmless, but perhaps meant for the table
    written: tuple[str, ...] = ()  # each clause that is no courtesy and no command
    line_keys: frozenset[str] = frozenset()  # of all the sender's own lines
    letters: str = ""  # those lines, run together with no spaces
    asks: bool = False
    from_html: bool = False  # the text part said something else

    @property
    def doubts(self) -> tuple[str, ...]:
        return tuple(each.text for each in self.passages if not each.is_clear)

    def says(self, name: str) -> bool:
        return any(each.name == name for each in self.requests)

    @property
    def is_hesitant(self) -> bool:
        """Even a move that is plain in it must be asked about."""
        return self.from_html or self.asks or self.says("no")

    @property
    def mentions_a_move(self) -> bool:
        return any(each.has_mentions for each in self.passages)

    @property
    def has_plain_mention(self) -> bool:
        """Some clause speaks of a move and of nothing else."""
        return any(clause.is_plain for each in self.passages for clause in each.clauses)


def line_key(text: str) -> str:
    """The key is the same for a banner from day to day, and tells nothing of its words."""
    return sha256(re.sub(r"\d+", "0", " ".join(plain_words(text))).encode()).hexdigest()[:20]


def read_reply(body: Body, commands: Mapping[str, str], sender: Sender, moves: MoveWords) -> Reply:
    """`commands` are patterns of folded words, by name, and `moves` is the game's part."""
    try:
        reply = _Reader(commands, sender, moves).read(body.text, body.other_text)
        if body.text_of_html and (reply.doubts or not _says_something(reply)):
            other = _Reader(commands, sender, moves).read(body.text_of_html, body.other_text)
            if other.letters == reply.letters:  # the text part has only lost its line breaks
                return reply if other.doubts else other
            if _says_something(other) and not _says_something(reply):
                return replace(other, from_html=True)
    except TooMuchWork:
        return Reply((Passage(UNREAD, (), is_clear=False),))
    return reply


def _says_something(reply: Reply) -> bool:
    return bool(reply.mentions_a_move or reply.say or any(not r.is_guess for r in reply.requests))


class _Reader:
    def __init__(self, commands: Mapping[str, str], sender: Sender, moves: MoveWords) -> None:
        courtesy = Courtesy(sender.names, moves)
        self.moves, self.courtesy = moves, courtesy
        self.ignored = sender.ignored
        self.parser = LineParser(commands, courtesy, moves)
        self.signatures = Signatures(courtesy, moves, self._is_nearly_order)
        self.passages: list[Passage] = []
        self.requests: list[Request] = []
        self.said: list[str] = []
        self.small_talk: list[str] = []
        self.written: list[str] = []
        self.asks = False

    def read(self, text: str, other_text: str) -> Reply:
        lines = list(self._lines(text))
        guessed = self.signatures.boilerplate(lines)
        chat_above, dashed = "", False
        for at, line in enumerate(lines):
            dashed = line.text == "--" or (dashed and line.kind is LineKind.TEXT)
            wrapped = bool(chat_above) and _may_be_wrapped(chat_above, line)
            chat_above = ""
            if line.kind is not LineKind.TEXT:
                continue
            if (say := _SAY.match(line.text)) and not (line.may_be_ours or dashed):
                self.said.append(line.text[say.end() :].strip())
                chat_above = line.text
            elif wrapped and not self._is_order(line.text):
                self.said[-1] += f" {line.text}"
                chat_above = line.text
            elif is_stock_footer(line.text) or self._is_ignored(line.text):
                continue
            elif at in guessed:
                self._add_signature(line.text)
            else:
                self._add(line, in_doubt=wrapped or dashed or line.may_be_ours)
        own = [each.text for each in lines if each.kind is LineKind.TEXT]
        filed = [e.text for e in self._lines(other_text) if e.kind is LineKind.TEXT]
        for each in (e for e in filed if not (self._is_ignored(e) or is_stock_footer(e))):
            self.passages.append(Passage(each, (), is_clear=False))
        return Reply(
            tuple(self.passages),
            tuple(self.requests),
            "\n".join(self.said),
            tuple(self.small_talk),
            tuple(self.written),
            frozenset(map(line_key, own + filed)),
            "".join("".join(own).split()),
            self.asks,
        )

    def _lines(self, text: str) -> Iterator[MailLine]:
        """This gives the first of the sender's lines, with one placeholder for each quotation."""
        lines = _joined(own_lines(text, self._is_order), self.moves)
        characters = 0
        for line in islice(lines, MAX_OWN_LINES):
            characters += len(line.text)
            if characters > MAX_OWN_CHARACTERS:
                yield MailLine(LineKind.TEXT, UNREAD)
                return
            say = _SAY.search(line.text)
            if say and say.start() and self._is_order(line.text[: say.start()]):
                yield replace(line, text=line.text[: say.start()])
                yield replace(line, text=line.text[say.start() + 1 :].lstrip(), apart=True)
            else:
                yield line
        if next(lines, None):
            yield MailLine(LineKind.TEXT, UNREAD)

    def _is_order(self, text: str) -> bool:
        if len(text) > MAX_OWN_CHARACTERS or _SAY.match(text):
            return True
        return self.parser.account(text).is_order

    def _is_nearly_order(self, text: str) -> bool:
        return self._is_order(text) or self.parser.account(text).is_nearly_order

    def _is_ignored(self, text: str) -> bool:
        return bool(self.ignored) and line_key(text) in self.ignored

    def _add_signature(self, text: str) -> None:
        account = self.parser.account(text)
        is_courtesy = not (account.clauses or account.requests or account.has_guess)
        if not (is_courtesy or self.courtesy.is_only_names(text)):
            self.passages.append(Passage(text, (), is_clear=False))

    def _add(self, line: MailLine, in_doubt: bool) -> None:
        bullet = _BULLET.match(line.text)
        text = line.text[bullet.end() if bullet else 0 :]
        account = self.parser.account(text)
        if bullet and bullet["number"] and not (account.has_mentions or account.is_order):
            account, bullet = self.parser.account(f"{bullet['number']}; {text}"), None
            text = line.text  # `8. Nice move` begins with a choice
        self.requests += [replace(r, is_guess=True) if in_doubt else r for r in account.requests]
        self.asks |= account.asks and account.has_mentions
        if account.has_small_talk:
            self.small_talk.append(line.text)
        has_begun = any(each.has_mentions for each in self.passages)
        # `I will` may lead up to a move, but after one it is the start of something else.
        trails_off = has_begun and bool(account.clauses) and not account.has_mentions
        trails_off &= not _JOINT.fullmatch(" ".join(plain_words(text)))
        may_be_name = has_begun and any(
            c.may_be_name and c.text == text.rstrip(".") for c in account.clauses
        )
        doubtful = in_doubt and bool(account.clauses or account.requests)
        doubtful |= account.has_guess
        self.written += [each.text for each in account.clauses]
        is_clear = account.is_clear and not (
            doubtful or trails_off or may_be_name or text == UNREAD
        )
        if account.has_mentions or not is_clear:
            number = int(bullet["number"]) if bullet and bullet["number"] else None
            self.passages.append(
                Passage(text, tuple(account.clauses), is_clear, number, bool(account.requests))
            )


def _joined(lines: Iterator[MailLine], moves: MoveWords) -> Iterator[MailLine]:
    """This makes one line of a quotation, and one of a step that a mail program has wrapped."""
    held = next(lines, None)
    if held is None:
        return
    for line in lines:
        if held.kind is not LineKind.TEXT and line.kind is not LineKind.TEXT:
            continue
        is_wrapped = line.kind is LineKind.TEXT and not (line.apart or line.may_be_ours)
        if is_wrapped and moves.is_wrapped(held.text, line.text):
            held = replace(held, text=f"{held.text} {line.text}")
        else:
            yield held
            held = line
    yield held


def _may_be_wrapped(above: str, line: MailLine) -> bool:
    """A line may be wrapped if its first word would not have fitted on the line above."""
    width = len(above) + 1 + len(line.text.partition(" ")[0])
    return not line.apart and len(above) < _WRAP_COLUMNS.stop and width > _WRAP_COLUMNS.start
