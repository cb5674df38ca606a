"""This module accounts for one line of a reply, as courtesy, commands and words of a move."""

import re
from collections.abc import Mapping
from itertools import islice

from msgspec import Struct
from msgspec.structs import replace

from pbem.mail.reading.courtesy import Courtesy
from pbem.mail.reading.move_words import Clause, MoveWords, Role
from pbem.mail.reading.phrasebook import PHRASES, caught
from pbem.mail.reading.wording import EVERYDAY, Word, clauses_of, plain_words, sentences, words_of
from pbem.mail.reading.work import Work

# What a `confirm` is answered with. These are read in every reply, beside the commands.
ANSWERS = {
    "always": PHRASES.pattern("answers.always"),
    "yes_and_send": PHRASES.pattern("answers.yes_and_send"),
    "yes": f"{PHRASES.pattern('answers.yes')}(?: {PHRASES.pattern('answers.yes_again')})?",
    "no": PHRASES.pattern("answers.no"),
}
ADDRESS = re.compile(r"(?<![\w.+-])[\w.+-]++@[\w-]++(?:\.[\w-]++)*+")
ADDRESS_WORD = "mailaddress"  # stands for one in a command's pattern

_TRYING = re.compile(rf"{PHRASES.pattern('questions.trying')}\b")
_LONGEST_SEARCH = 30
_WORK_OF_A_CLAUSE, _WORK_OF_A_SEARCH = 200, 30


class Request(Struct, frozen=True):
    """A request is a command, with what the slots of its pattern caught."""

    name: str
    details: Mapping[str, str] = {}
    is_guess: bool = False  # its words stood among others, or in a question
    line: str = ""  # as it was written


class Account(Struct):
    clauses: list[Clause] = []  # all but courtesy and commands
    requests: list[Request] = []
    has_small_talk: bool = False
    has_guess: bool = False  # a word may or may not be somebody's name
    asks: bool = False

    @property
    def is_clear(self) -> bool:
        return not self.asks and all(clause.is_clear for clause in self.clauses)

    @property
    def has_mentions(self) -> bool:
        return any(clause.mentions for clause in self.clauses)

    @property
    def is_order(self) -> bool:
        """An order is a line of which some part plainly asks something of us."""
        return (
            any(not request.is_guess for request in self.requests)
            or any(clause.is_firm for clause in self.clauses)
            or (self.is_clear and self.has_mentions)
        )

    @property
    def is_nearly_order(self) -> bool:
        return self.is_order or (self.has_mentions and all(c.is_mended for c in self.clauses))


class LineParser:
    def __init__(self, commands: Mapping[str, str], courtesy: Courtesy, moves: MoveWords) -> None:
        self._commands = {
            name: re.compile(f"{each}|{moves.commands[name]}" if name in moves.commands else each)
            for name, each in (ANSWERS | dict(commands)).items()
        }
        self._any_command = re.compile("|".join(each.pattern for each in self._commands.values()))
        self._courtesy = courtesy
        self._moves = moves
        self._work = Work()
        self._accounts: dict[str, Account] = {}

    def account(self, line: str) -> Account:
        """This raises `TooMuchWork` once the lines together have taken too much."""
        if line not in self._accounts:
            self._accounts[line] = account = Account()
            # An address is not to be cut into sentences, nor is free text after a command.
            text = ADDRESS.sub(ADDRESS_WORD, line)
            whole = self._request(plain_words(text))
            if whole and "?" not in line:
                account.requests.append(whole)
            else:
                said = sentences(text)
                if said[1:] and len(said[-1]) < 3 and self._courtesy.is_only_names(said[-1]):
                    said, account.has_guess = said[:-1], True  # `B.` may be Boris, or an action
                for sentence in said:
                    self._add_sentence(account, sentence)
            account.requests = [replace(each, line=line) for each in account.requests]
        return self._accounts[line]

    def _add_sentence(self, account: Account, sentence: str) -> None:
        kept: list[list[Word]] = []
        kinds: set[str] = set()
        chats = addresses = False
        for text in clauses_of(sentence.replace("?", " ")):
            words = words_of(text)
            if "?" in sentence and (lead := _TRYING.match(" ".join(w.folded for w in words))):
                words = words[len(lead[0].split()) :]
            self._work.spend(_WORK_OF_A_CLAUSE + len(words) ** 2)  # word against word
            words, kinds = self._courtesy.strip(words, expects_name=bool(kinds - {"name", "guess"}))
            account.has_guess |= "guess" in kinds
            chats |= "small_talk" in kinds
            addresses |= kinds == {"name"} and not kept and text == clauses_of(sentence)[0]
            kept += [words] if words else []
            kinds = set() if words and "sign_off" not in kinds else kinds
        account.has_small_talk |= chats
        asks = "?" in sentence
        account.asks |= asks
        if request := self._request([word.folded for words in kept for word in words]):
            account.requests.append(replace(request, is_guess=asks))
            return
        commands = [self._request([word.folded for word in words]) for words in kept]
        account.requests += [replace(each, is_guess=asks) for each in commands if each]
        rest = [words for words, command in zip(kept, commands, strict=True) if not command]
        for clause in self._moves.clauses(rest) if rest else ():
            if addresses:  # `Boris, tower C is mine` is most likely said to him
                clause = replace(clause, is_clear=False, is_firm=False)
            account.clauses.append(clause)
            # After `Nice one`, a colour with no verb may well be a player's.
            account.has_guess |= chats and not clause.is_firm
            is_understood = clause.is_clear or clause.corrects
            if not is_understood and (request := self._request_among(words_of(clause.text))):
                account.requests.append(request)

    def _request(self, folded: list[str]) -> Request | None:
        """This finds a command that has nothing but fillers round it."""
        fillers = [w in EVERYDAY or self._moves.role(w) is Role.FILLER for w in folded]
        lead = next((at for at, filler in enumerate(fillers) if not filler), len(folded))
        trail = next((at for at, filler in enumerate(fillers[::-1]) if not filler), len(folded))
        for start in range(min(lead, 6) + 1):
            for end in range(len(folded), len(folded) - min(trail, 3) - 1, -1):
                text = " ".join(folded[start:end])
                self._work.spend(_WORK_OF_A_SEARCH + len(folded))
                for name, pattern in (
                    self._commands.items() if self._any_command.fullmatch(text) else ()
                ):
                    if (found := pattern.fullmatch(text)) and (name != "yes" or not start):
                        return Request(name, caught(found))
        return None

    def _request_among(self, words: list[Word]) -> Request | None:
        text = " ".join(word.folded for word in words)
        for word in islice(re.finditer(r"\S+", text), _LONGEST_SEARCH):
            self._work.spend(_WORK_OF_A_SEARCH)
            if not self._any_command.match(text, word.start()):
                continue
            for name, pattern in self._commands.items():
                found = name not in ANSWERS and pattern.match(text, word.start())
                if found and text[found.end() : found.end() + 1] in ("", " "):
                    return Request(name, caught(found), is_guess=True)
        return None
