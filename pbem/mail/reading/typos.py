"""What a line would say without its typos."""

from collections.abc import Iterator
from functools import cache
from itertools import islice, pairwise, product

from pbem.notation.vocabulary import COUNT_WORDS, WORDS, fold, tokens

FILLERS = {"and", "then", "also", "please", "now", "pak", "potom", "jeste", "prosim"}
_MOST_WORDS_MENDED = 30
_MOST_MENDINGS = 12
_LONGEST_WORD = 2 * max(map(len, WORDS))  # two words with the space left out


def mendings(text: str) -> Iterator[tuple[str, str]]:
    """The first misspelt word, and the line with one typo mended in each unknown word."""
    words = fold(text).replace(";", " ; ").replace(",", " , ").rstrip(".!").split()
    if len(words) > _MOST_WORDS_MENDED:
        return
    yield from _respellings(words)
    for broken, rejoined in _rejoinings([word for word in words if word not in ",;"]):
        yield broken, " ".join(rejoined)
        yield from ((broken, mended) for _, mended in _respellings(rejoined))


def _respellings(words: list[str]) -> Iterator[tuple[str, str]]:
    choices = [[word] if _is_known(word) else _corrections(word) or [word] for word in words]
    for mended in islice(product(*choices), _MOST_MENDINGS):
        if wrong := [old for old, new in zip(words, mended, strict=True) if old != new]:
            yield wrong[0], " ".join(mended).replace(" ;", ";").replace(" ,", ",")


def _rejoinings(words: list[str]) -> Iterator[tuple[str, list[str]]]:
    """A stray space or comma leaves two pieces in a line that is otherwise sound."""
    unknown = {at for at, word in enumerate(words) if not _is_known(word)}
    for at, (left, right) in enumerate(pairwise(words)):
        if unknown <= {at, at + 1} and left not in WORDS:
            yield f"{left} {right}", [*words[:at], left + right, *words[at + 2 :]]


def _is_known(word: str) -> bool:
    """A word of the notation, or the likes of `b1`, `+2` and `2x`."""
    others = [part for part in tokens(word) if part.isalpha() and part not in WORDS]
    return word in FILLERS or len("".join(others)) < 2


def _corrections(word: str) -> list[str]:
    if len(word) > _LONGEST_WORD:
        return []
    alike = {known for key in (word, *_shortenings(word)) for known in _index().get(key, ())}
    respelt = sorted({WORDS[known] for known in alike if _one_typo(word, known)})
    digit = [COUNT_WORDS[word]] if word in COUNT_WORDS else []
    return digit + respelt + [each for each in _repunctuations(word) if _is_known(each)]


def _repunctuations(word: str) -> Iterator[str]:
    """With a stray character dropped, or a space put where it was missed."""
    for at in range(len(word)):
        before, after = word[:at], word[at + 1 :]
        yield before + after
        if before in WORDS:
            yield from (f"{before} {after}", f"{before} {word[at:]}")


def _shortenings(word: str) -> list[str]:
    return [word[:at] + word[at + 1 :] for at in range(len(word))]


@cache
def _index() -> dict[str, list[str]]:
    """Two words that are one typo apart share a key."""
    index: dict[str, list[str]] = {}
    for word in WORDS:
        for key in (word, *_shortenings(word)):
            index.setdefault(key, []).append(word)
    return index


def _one_typo(word: str, known: str) -> bool:
    if len(word) != len(known):
        return True
    wrong = [at for at in range(len(word)) if word[at] != known[at]]
    return len(wrong) == 1 or (wrong[1:] == [wrong[0] + 1] and sorted(word) == sorted(known))
