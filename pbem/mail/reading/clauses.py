"""One line of a reply, accounted for clause by clause."""

import re
from collections.abc import Collection, Mapping
from itertools import islice

from msgspec import Struct
from msgspec.structs import replace

from pbem.mail.reading.courtesy import SPEECH, without_courtesy
from pbem.mail.reading.lexicon import (
    CHOOSING,
    GOODS,
    PLACING,
    SENSES,
    near_senses,
    with_phrases_joined,
)
from pbem.mail.reading.mentions import Mention, Side, read_mentions, sense_with_number
from pbem.mail.reading.wording import Word, clauses_of, plain_words, sentences, words_of
from pbem.rules.goods import DICE, GUILDS

# What a `confirm` is answered with. These are read in every reply, beside the commands.
ANSWERS = {
    "always": r"always(?: ignore(?: it| them| th(?:is|at|ese|ose)(?: lines?)?)?)?|vzdy(?:cky)?",
    "yes": r"(?:yes|y|yeah|yep|yup|ok|okay|sure|correct|confirm(?:ed| address)?|go ahead|do it"
    r"|play it"
    r"|th(?:at i?s|ats) (?:right|correct)|exactly|ano|jo|jj|jasne|presne(?: tak)?|potvrzuj[iu]"
    r"|potvrdit|spravne)(?: (?:yes|ano|correct|thats right|confirmed|potvrzuj[iu]))?",
    "no": r"no|n|nope|ne|cancel|never ?mind|zrus(?:it|te)?|storno",
}
ADDRESS = re.compile(r"(?<![\w.+-])[\w.+-]++@[\w-]++(?:\.[\w-]++)*+")
ADDRESS_WORD = "mailaddress"  # stands for one in a command's pattern

_BEFORE_A_LETTER = ("guild", "action", "option", *GUILDS)
_SECOND_THOUGHTS = {"no", "wait", "sorry", "ne", "pockej", "pockat", "pardon"}
_SMALL = ("", "a", "to", "by", "for")
_LONGEST_SEARCH = 30
_AS_WRITTEN = re.compile(r"[a-z]\d|\d+(?:st|nd|rd|th)?|[abx+]")
_NUMBERED_WHITE = re.compile(r"(?:white|bil\w+)([12])")
_ENGLISH_GOODS = {*GOODS, "ruble", "rouble", "delivery", "coin"}
_MOST_MENDED = 3


class Request(Struct, frozen=True):
    """A command, with what its pattern's groups caught."""

    name: str
    details: Mapping[str, str] = {}
    is_guess: bool = False  # its words stood among others, or in a question
    line: str = ""  # as it was written


class Clause(Struct, frozen=True):
    text: str
    mentions: tuple[Mention, ...] = ()
    is_clear: bool = True  # every word was understood as it stood
    is_mended: bool = False
    corrects: bool = False  # `sorry, I meant …`

    @property
    def is_firm(self) -> bool:
        """It plainly asks for a step, so no reading may leave it out."""
        return self.is_clear and any(
            each.kind in ("act", "die", "guild", "letter") for each in self.mentions
        )


class Account(Struct):
    clauses: list[Clause] = []  # all but courtesy and commands
    requests: list[Request] = []
    has_small_talk: bool = False
    asks: bool = False

    @property
    def is_clear(self) -> bool:
        return not self.asks and all(clause.is_clear for clause in self.clauses)

    @property
    def has_mentions(self) -> bool:
        return any(clause.mentions for clause in self.clauses)

    @property
    def is_order(self) -> bool:
        """Some of it plainly asks something of us."""
        return (
            any(not request.is_guess for request in self.requests)
            or any(clause.is_firm for clause in self.clauses)
            or (self.is_clear and self.has_mentions)
        )

    @property
    def is_nearly_order(self) -> bool:
        return self.is_order or (self.has_mentions and all(c.is_mended for c in self.clauses))


class LineParser:
    def __init__(self, commands: Mapping[str, str], names: Collection[str]) -> None:
        self._commands = {
            name: re.compile(each) for name, each in (ANSWERS | dict(commands)).items()
        }
        self._names = names
        self._accounts: dict[str, Account] = {}
        self._side: Side | None = None

    def account(self, line: str) -> Account:
        if line not in self._accounts:
            self._accounts[line] = account = Account()
            # An address or free text after a command is not to be cut into sentences.
            whole = self._request(plain_words(ADDRESS.sub(ADDRESS_WORD, line)))
            if whole and "?" not in line:
                account.requests.append(whole)
            else:
                for sentence in sentences(line):
                    self._add_sentence(account, sentence)
            account.requests = [replace(each, line=line) for each in account.requests]
        return self._accounts[line]

    def _add_sentence(self, account: Account, sentence: str) -> None:
        self._side = None
        kept: list[list[Word]] = []
        kinds: set[str] = set()
        for text in clauses_of(sentence.replace("?", " ")):
            words, kinds = without_courtesy(words_of(text), self._names, bool(kinds - {"name"}))
            account.has_small_talk |= "small_talk" in kinds
            kept += [words] if words else []
            kinds = set() if words and "sign_off" not in kinds else kinds
        asks = "?" in sentence
        account.asks |= asks
        if request := self._request([word.folded for words in kept for word in words]):
            account.requests.append(replace(request, is_guess=asks))
            return
        for words in kept:
            if request := self._request([word.folded for word in words]):
                account.requests.append(replace(request, is_guess=asks))
                continue
            account.clauses.append(clause := self._clause(words))
            is_plain = clause.is_clear or clause.corrects
            if not is_plain and (request := self._request_among(words)):
                account.requests.append(request)

    def _request(self, folded: list[str]) -> Request | None:
        """A command, with nothing but fillers round it."""
        fillers = [SENSES.get(word) == "" or word in ("to", "a", "and") for word in folded]
        lead = next((at for at, filler in enumerate(fillers) if not filler), len(folded))
        trail = next((at for at, filler in enumerate(fillers[::-1]) if not filler), len(folded))
        for start in range(min(lead, 6) + 1):
            for end in range(len(folded), len(folded) - min(trail, 3) - 1, -1):
                text = " ".join(folded[start:end])
                for name, pattern in self._commands.items() if text else ():
                    if (found := pattern.fullmatch(text)) and (name != "yes" or not start):
                        return Request(name, _details(found))
        return None

    def _request_among(self, words: list[Word]) -> Request | None:
        text = " ".join(word.folded for word in words)
        for word in islice(re.finditer(r"\S+", text), _LONGEST_SEARCH):
            for name, pattern in self._commands.items():
                found = name not in ANSWERS and pattern.match(text, word.start())
                if found and text[found.end() : found.end() + 1] in ("", " "):
                    return Request(name, _details(found), is_guess=True)
        return None

    def _clause(self, words: list[Word]) -> Clause:
        text = " ".join(word.written for word in words)
        spelt = with_phrases_joined(
            ["also" if w.written.lower() == "také" else w.folded for w in words]
        )
        senses = [_sense(spelt, at) for at in range(len(spelt))]
        unknown = [at for at, sense in enumerate(senses) if sense is None]
        may_mend = len(unknown) <= _MOST_MENDED and SPEECH.isdisjoint(spelt[at] for at in unknown)
        mended = {at: near_senses(spelt[at]) for at in unknown if may_mend}
        is_mended = bool(mended) and all(mended.values())
        known = [
            mended[at][0] if is_mended and sense is None else sense or ""
            for at, sense in enumerate(senses)
        ]
        negated = [at for at, word in enumerate(spelt) if known[at] == "not" or _is_czech_no(word)]
        end = negated[0] if negated else len(known)
        mentions, whole, self._side = read_mentions(known[:end], self._side)
        is_clear = whole and not unknown and not negated
        if len(mentions) == 1 and mentions[0].kind in ("number", "choice", "colour"):
            frame = CHOOSING | PLACING if mentions[0].kind == "colour" else CHOOSING
            fillers = (word for word, sense in zip(spelt, known, strict=True) if sense in _SMALL)
            is_clear &= all(word in frame or word == "one" for word in fillers)
            is_clear &= spelt != ["one", "second"]
        corrects = "rather" in known or end < len(known) - 1 or set(spelt) <= _SECOND_THOUGHTS
        return Clause(text, tuple(mentions), is_clear, is_mended and not negated, corrects)


def _details(found: re.Match[str]) -> dict[str, str]:
    return {name: text for name, text in found.groupdict().items() if text}


def _is_czech_no(word: str) -> bool:
    return word.startswith("ne") and word not in SENSES and (word == "ne" or word[2:] in SENSES)


def _sense(words: list[str], at: int) -> str | None:
    word, following = words[at], words[at + 1] if at + 1 < len(words) else ""
    if word in ("a", "an") and following in _ENGLISH_GOODS:
        return "a" if at and SENSES.get(words[at - 1]) in _BEFORE_A_LETTER else "1"
    if word == "ten" and following not in _ENGLISH_GOODS and following:  # Czech for `that`
        return ""
    if word == "an":
        return "a"
    if word == "one" and at > 1 and words[at - 2] == "the" and words[at - 1] in DICE:
        return "1" if SENSES.get(following) in ("space", "further") else ""
    if white := _NUMBERED_WHITE.fullmatch(word):
        return f"white{white[1]}"
    if _AS_WRITTEN.fullmatch(word) and word.isascii():
        return word
    return sense_with_number(word, SENSES[word]) if word in SENSES else None
