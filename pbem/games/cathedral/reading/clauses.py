"""This module tells the reader of replies which words belong to a move of the Cathedral."""

import re
from collections.abc import Sequence
from itertools import pairwise

from pbem.games.cathedral.reading.lexicon import (
    ACTS,
    GOODS,
    MAIN_ACTS,
    MOVE_PHRASES,
    SENSES,
    near_senses,
    with_phrases_joined,
)
from pbem.games.cathedral.reading.mentions import Mention, Side, read_mentions, sense_with_number
from pbem.mail.reading.courtesy import SPEECH
from pbem.mail.reading.move_words import Clause, MoveWords, Role
from pbem.mail.reading.phrasebook import PHRASES
from pbem.mail.reading.wording import PLEASE, Word, words_of
from pbem.rules.goods import DICE, GUILDS

_CHOOSING = PHRASES.words("small_words.choosing")
_NEGATING = PHRASES.folded("small_words.negating_prefixes")
_PLACING = MOVE_PHRASES.words("grammar.placing")
_SECOND_THOUGHTS = MOVE_PHRASES.words("grammar.second_thoughts")
_ALSO = MOVE_PHRASES.as_written("grammar.also")
_SURNAMES = MOVE_PHRASES.as_written("grammar.surnames")
_BROKEN_STEP = re.compile(
    rf"\b{MOVE_PHRASES.pattern('grammar.before_a_letter')}\na\b|\+\n\d|\w\n\+$", re.IGNORECASE
)
_BEFORE_A_TOWER = ("tower", "floor", "base", "middle", "dome")
_ROLES = {
    **dict.fromkeys(("", *_BEFORE_A_TOWER), Role.FILLER),
    **dict.fromkeys(DICE, Role.PIECE),
    **dict.fromkeys(ACTS, Role.VERB),
    **dict.fromkeys(MAIN_ACTS, Role.MAIN_VERB),
}
_BEFORE_A_LETTER = ("guild", "action", "option", *GUILDS)
_TOWER = re.compile("[A-Hb-h]")  # a small `a` is a word
_SMALL = ("", "a", "to", "by", "for")
_AS_WRITTEN = re.compile(r"tower-[a-h]|[a-z]\d|\d+(?:st|nd|rd|th)?|[abx+]")
_ENGLISH_GOODS = {*GOODS, "ruble", "rouble", "delivery", "coin"}
_ORNAMENTS = {"decorate", "door", "arch", "cross"}
_MOST_MENDED = 3


class CathedralWords(MoveWords):
    def role(self, word: str) -> Role:
        return _ROLES.get(SENSES[word], Role.DETAIL) if word in SENSES else Role.NONE

    def clauses(self, sentence: list[list[Word]]) -> list[Clause]:
        clauses, side = [], None
        for words in sentence:
            clause, side = _clause(_with_slots_joined(words), side)
            clauses.append(clause)
        return clauses

    def is_wrapped(self, above: str, below: str) -> bool:
        return bool(_BROKEN_STEP.search(f"{above[-12:]}\n{below[:3]}"))


def all_mentions(text: str) -> list[Mention]:
    """These include what is denied, as in `a stone instead of the brick`."""
    spelt = with_phrases_joined([word.folded for word in _with_slots_joined(words_of(text))])
    return read_mentions([_sense(spelt, at) or "" for at in range(len(spelt))], None)[0]


def is_firm(mentions: Sequence[Mention]) -> bool:
    return any(each.kind in ("act", "die", "guild", "letter") for each in mentions)


def _with_slots_joined(words: list[Word]) -> list[Word]:
    """`white1` is one word, the name of a slot, and a letter after `tower` or `top` a tower's."""
    joined: list[Word] = []
    for word in words:
        before = next(filter(None, (SENSES.get(e.folded, "?") for e in reversed(joined))), "")
        if before in _BEFORE_A_TOWER and _TOWER.fullmatch(word.written):
            joined.append(Word(word.written, f"tower-{word.folded}"))
        elif word.is_suffix and joined and SENSES.get(joined[-1].folded) == "white":
            joined[-1] = Word(joined[-1].written + word.written, f"white{word.folded}")
        else:
            joined.append(word)
    return joined


def _clause(words: list[Word], side: Side | None) -> tuple[Clause, Side | None]:
    """`side` is that of the goods which the clause before ended on."""
    text = " ".join(word.written for word in words)
    spelt = with_phrases_joined(["also" if w.written.lower() in _ALSO else w.folded for w in words])
    senses = [_sense(spelt, at) for at in range(len(spelt))]
    if not _ORNAMENTS.isdisjoint(senses):
        owners = {w.folded for w, after in pairwise(words[1:]) if _is_owner(w, after)}
        senses = ["" if word in owners else each for word, each in zip(spelt, senses, strict=True)]
    unknown = [at for at, sense in enumerate(senses) if sense is None]
    may_mend = len(unknown) <= _MOST_MENDED and SPEECH.isdisjoint(spelt[at] for at in unknown)
    may_mend &= len(spelt) <= _MOST_MENDED or any(
        each not in (*_SMALL, "and") for each in filter(None, senses)
    )
    mended = {at: near_senses(spelt[at]) for at in unknown if may_mend}
    is_mended = bool(mended) and all(mended.values())
    known = [
        mended[at][0] if is_mended and sense is None else sense or ""
        for at, sense in enumerate(senses)
    ]
    negated = [at for at, word in enumerate(spelt) if known[at] == "not" or _is_negated(word)]
    end = negated[0] if negated else len(known)
    if negated and known[end] != "not":  # a Czech verb also denies what stands before it
        end = max((at for at in range(end) if known[at] in ("a", "and")), default=0)
    mentions, whole, side = read_mentions(known[:end], side)
    if [each.kind for each in mentions] == ["goods"] and not PLEASE.isdisjoint(spelt):
        mentions = read_mentions(["take", *known[:end]], side)[0]  # `three stone, please`
    is_clear = whole and not unknown and not negated
    if len(mentions) == 1 and mentions[0].kind in ("number", "choice", "colour"):
        frame = _CHOOSING | _PLACING if mentions[0].kind == "colour" else _CHOOSING
        fillers = (word for word, sense in zip(spelt, known, strict=True) if sense in _SMALL)
        is_clear &= all(word in frame or word == "one" for word in fillers)
        is_clear &= spelt != ["one", "second"]
    clause = Clause(
        text,
        tuple(mentions),
        is_clear,
        is_firm=is_clear and is_firm(mentions),
        is_mended=is_mended and not negated,
        corrects="rather" in known
        or (bool(negated) and negated[0] < len(known) - 1)
        or set(spelt) <= _SECOND_THOUGHTS,
        may_be_name=text in _SURNAMES,
    )
    return clause, side


def _is_owner(word: Word, following: Word) -> bool:
    """In `an arch on Anna's C2`, the section says it all."""
    is_name = word.written.istitle() and word.folded not in SENSES and word.folded not in SPEECH
    return is_name and bool(re.fullmatch(r"[a-z]\d", following.folded))


def _is_negated(word: str) -> bool:
    stems = (word.removeprefix(prefix) for prefix in _NEGATING if word.startswith(prefix))
    return word not in SENSES and any(not stem or stem in SENSES for stem in stems)


def _sense(words: list[str], at: int) -> str | None:
    word, following = words[at], words[at + 1] if at + 1 < len(words) else ""
    if word in ("a", "an") and following in _ENGLISH_GOODS:
        return "a" if at and SENSES.get(words[at - 1]) in _BEFORE_A_LETTER else "1"
    if word == "ten" and following not in _ENGLISH_GOODS and following:  # Czech for `that`
        return ""
    if word == "an":
        return "a"
    if word == "one" and at > 1 and words[at - 2] == "the" and words[at - 1] in DICE:
        return "1" if SENSES.get(following) in ("space", "further", "more") else ""
    if word in ("white1", "white2") or (_AS_WRITTEN.fullmatch(word) and word.isascii()):
        return word
    return sense_with_number(word, SENSES[word]) if word in SENSES else None
