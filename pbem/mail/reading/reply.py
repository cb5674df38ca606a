"""The text of a reply to the move, command and chat in it. A move is read whole or not at all."""

import re
from collections.abc import Iterator
from typing import Literal, TypeAlias

from msgspec import Struct

from pbem.mail.reading.near_steps import could_continue, is_filler, is_notation, is_step, near_miss
from pbem.mail.reading.own_lines import own_lines
from pbem.mail.reading.quoting import Kind, Line
from pbem.mail.reading.typos import mendings
from pbem.notation.reading import MAX_CHARACTERS, MAX_STEPS, read_move
from pbem.notation.refusals import (
    AmongProse,
    BrokenStep,
    InSignature,
    NameOrStep,
    Refusal,
    SecondThoughts,
    TooLong,
)
from pbem.notation.vocabulary import VERBS, fold, tokens

Command: TypeAlias = Literal["help", "board"]

MAX_OWN_CHARACTERS = 20_000  # of a reply without its quotations
_COMMANDS: dict[str, Command] = {
    "help": "help",
    "napoveda": "help",
    "board": "board",
    "deska": "board",
}
_SAY = re.compile(r"(?:^|[;,.] ?)(?:say|(?:[rř]|r\u030c)ekni)[:,]?\s(?=\s*+\S)", re.IGNORECASE)
_BULLET = re.compile(r"(?:[-*•]|\d\d?[.)])\s++(?=[^\W\d])")
_EMPHASIS = '*_`"“”„ '
_VERBS_THAT_ARE_NAMES = ("Cash", "Čech")
_WRAP_COLUMNS = range(68, 81)
_MAX_JOINED = 400  # longer than any real line of steps


class Reply(Struct, frozen=True):
    move: str = ""
    command: Command | None = None
    say: str = ""
    refusal: Refusal | None = None


def read_reply(text: str) -> Reply:
    reader, characters = _Reader(), 0
    for line in own_lines(text, _is_order):
        characters += len(line.text)
        if characters > MAX_OWN_CHARACTERS:
            return Reply(refusal=Refusal(TooLong(MAX_STEPS, MAX_CHARACTERS)))
        for piece in _with_chat_apart(line):
            reader.read(piece)
    return reader.reply()


def _is_order(text: str) -> bool:
    if len(text) > MAX_OWN_CHARACTERS or _SAY.match(text) or _command(text):
        return True
    return is_step(plain := _plain(text)) or (" " in plain and near_miss(plain) is not None)


def _command(text: str) -> Command | None:
    return _COMMANDS.get(fold(text).strip(_EMPHASIS + ".!?"))


def _plain(text: str) -> str:
    """Without the bullet, bold type or quotation marks that a client or a person put round it."""
    bullet = _BULLET.match(text)
    return " ".join(text[bullet.end() if bullet else 0 :].strip(_EMPHASIS).split())


def _with_chat_apart(line: Line) -> Iterator[Line]:
    say = _SAY.search(line.text)
    if say and is_step(_plain(line.text[: say.start()])):
        yield Line(Kind.TEXT, line.text[: say.start()], line.apart)
        yield Line(Kind.TEXT, say.string[say.start() + 1 :].lstrip())
    else:
        yield line


def _may_be_wrapped(above: str, line: Line) -> bool:
    """Whether the line's first word would not have fitted on the line above."""
    width = len(above) + 1 + len(line.text.split()[0])
    return not line.apart and len(above) < _WRAP_COLUMNS.stop and width > _WRAP_COLUMNS.start


def _is_wrapped_end(step: str, text: str, apart: bool) -> bool:
    if not is_notation(text) or (text == "x" and is_step(step)):  # a kiss
        return False
    if is_step(f"{step} {text}"):
        return not (apart and is_step(step))
    return not apart and not text.istitle()


def _is_misspelt_verb(text: str) -> bool:
    return text.isalpha() and not _verbs(text) and near_miss(text) is not None


def _verbs(text: str) -> set[str]:
    return {word for word in tokens(text) if word in VERBS}


class _Reader:
    def __init__(self) -> None:
        self.steps: list[str] = []  # the last may be waiting for its wrapped end
        self.said: list[str] = []
        self.command: Command | None = None
        self.refusals: list[Refusal] = []
        self.above = ""
        self.above_was: Literal["step", "chat", "prose"] = "prose"
        self.in_signature = False
        self.verbs: set[str] = set()
        self.verbs_above_prose: set[str] = set()
        self.names: list[str] = []  # lone words that are a signature unless a step follows
        self.doubtful_name = False

    def read(self, line: Line) -> None:
        if line.kind is not Kind.TEXT or line.text == "--":
            self.in_signature, self.above_was = line.kind is Kind.TEXT, "prose"
        elif self.in_signature:
            if " " in (text := _plain(line.text)) and is_step(text):
                self.refusals.append(Refusal(InSignature(), text))
        elif say := _SAY.match(line.text):
            self.said.append(line.text[say.end() :].strip())
            self.above_was = "chat"
        elif not (self._continue_chat(line) or self._continue_step(line)):
            self._begin(line)
        self.above = line.text

    def reply(self) -> Reply:
        refusal = next(self._all_refusals(), None)
        move = "" if refusal else "\n".join(self.steps)
        return Reply(move, self.command, "\n".join(self.said), refusal)

    def _all_refusals(self) -> Iterator[Refusal]:
        yield from self.refusals
        if self.doubtful_name:
            yield Refusal(NameOrStep(), next(filter(is_step, self.names)))
        for text in self.steps:
            if not is_step(text):
                yield near_miss(text) or Refusal(AmongProse(), text)
        try:
            read_move("\n".join(self.steps))
        except Refusal as refusal:
            yield refusal

    def _continue_chat(self, line: Line) -> bool:
        if self.above_was != "chat" or not _may_be_wrapped(self.above, line):
            return False
        text = _plain(line.text)
        if _command(text) or is_step(text) or near_miss(text):
            return False
        self.said[-1] += f" {line.text}"
        return True

    def _continue_step(self, line: Line) -> bool:
        """Join what a client wrapped in mid-step, or refuse if it only may have."""
        text = _plain(line.text)
        if self.above_was != "step" or not text or _verbs(text.split()[0]):
            return False
        step, joined = self.steps[-1], f"{self.steps[-1]} {text}"
        if len(step) < _MAX_JOINED and _is_wrapped_end(step, text, line.apart):
            self.steps[-1] = joined
            return True
        if could_continue(step, text):
            self.refusals.append(Refusal(BrokenStep(), joined))
        return False

    def _begin(self, line: Line) -> None:
        text = _plain(line.text)
        if command := _command(text):
            self.command, self.above_was = self.command or command, "prose"
        elif is_filler(text):
            self.above_was = "prose"
        elif (signed := self._is_signed(text)) or self._may_be_name(text):
            self.names.append(text)
            self.doubtful_name |= not signed and is_step(text)
            self.above_was = "prose"
        elif is_step(text) or near_miss(text):
            self._add_step(text, line)
        else:
            self.verbs_above_prose, self.above_was = set(self.verbs), "prose"

    def _is_signed(self, text: str) -> bool:
        """One word under the likes of `Take care,`."""
        closing = self.above_was == "prose" and self.above.endswith(",")
        name = text in _VERBS_THAT_ARE_NAMES or _is_misspelt_verb(text)
        return closing and name and bool(self.steps) and not is_filler(self.above)

    def _may_be_name(self, text: str) -> bool:
        """`Cash`, `Ed` and `Jake`; but not `End`, `Tkae` or `Workshp`."""
        word = text.rstrip(".,!")
        if not (word.istitle() and len(word) < 6 and _is_misspelt_verb(word)):
            return word in _VERBS_THAT_ARE_NAMES
        meant = {mended for _, mended in mendings(word)}
        swapped = any(sorted(fold(word)) == sorted(each) for each in meant)
        return not swapped and not ("cash" in meant and self.above_was == "step")

    def _add_step(self, text: str, line: Line) -> None:
        self.steps += [name for name in self.names if self.steps or is_step(name)]
        self.names, self.doubtful_name = [], False
        unfinished = self.above_was != "step" and self.above[-1:].isalnum()
        if unfinished and _may_be_wrapped(self.above, line):
            self.refusals.append(Refusal(AmongProse(), text))
        if _verbs(text) & self.verbs_above_prose:
            self.refusals.append(Refusal(SecondThoughts(), text))
        self.steps.append(text)
        self.verbs |= _verbs(text)
        self.above_was = "step"
