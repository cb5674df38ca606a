"""The lines that a mail program, an employer or a habit puts under every mail."""

import re
from collections.abc import Callable, Collection, Iterator

from pbem.mail.reading.courtesy import is_known_name, is_speech, looks_like_name, without_courtesy
from pbem.mail.reading.lexicon import ACTS, SENSES
from pbem.mail.reading.quoting import UNREAD, LineKind, MailLine
from pbem.mail.reading.wording import GARBLED, Word, plain_words, words_of
from pbem.notation.vocabulary import fold
from pbem.rules.goods import DICE

_RULE = re.compile(r"[-_=*~—–]{2,}|—")
_LINK = re.compile(r"<?(?:(?:https?://|www\.|mailto:|tel:)\S++|(?<!\S)[^\s@]++@[\w-]++\.\S++)")
_CONTACT = re.compile(
    r"(?:\d[ ()./-]{0,2}){7}|\b\d{3} ?\d\d\b|\b[A-Z]{1,2}\d\w? \d[A-Z]{2}\b"
    r"|\w\.(?:com|org|net|cz|eu|uk|io)\b|(?i:\b(?:ltd|inc|llc|llp|plc|gmbh|s\. ?r\. ?o|a\. ?s)\b)"
)
_OCCUPATION = re.compile(
    r"\b(?:engineer|manager|director|officer|developer|consultant|analyst|professor|lecturer"
    r"|teacher|assistant|specialist|head of|partner|designer|accountant|department|universit"
    r"|she/her|he/him|they/them|vedouci|reditel|manazer|referent|ucetni|ucitel|asistent|oddeleni"
    r"|spravce|jednatel|inzenyr|technik|obchodni|projektant|vyvojar|ing\b|mgr\b|bc\b|[mjp]\w{1,2}dr\b)"
)
_DEVICE = re.compile(
    r"\b(?:i?phon|ipad|ios|android|samsung|galaxy|huawei|xiaomi|pixel|blackberry|outlook|yahoo"
    r"|proton|gmail|thunderbird|windows|smartphon|tablet|mobil|telefon|seznam|e?mail|posta)"
)
_SENT = re.compile(
    r"^(?:sent|get outlook|odeslan|poslan|zaslan|ziskat|stahn|envoye|sendt|skickat|enviado|inviato"
    rf"|wyslan|verzonden)|gesendet$|^\S+[s{GARBLED}] \w*phone$"
)
_EXCUSE = re.compile(r"(?:please |so )*(?:excuse|forgive|pardon|omluvte) (?:\w+ ){0,3}\w+$")
_LEGAL = re.compile(
    r"confidential|privileged|intended (?:solely |only )?(?:for|recipient)|addressee|disclaimer"
    r"|in error|notify (?:the sender|us)|prohibited|unauthori[sz]ed|virus|liabilit|attachments"
    r"|registered (?:in|office)|company (?:no|number)|the environment|before printing|avast"
    r"|personal data|privacy|views (?:or opinions|expressed)|duvern|adresat|omylem|neopravnen"
    r"|odesilatel|prilohy|smlouv|zivotni prostredi|tisk|osobnich udaj|zapsan|antivir|na viry"
)
_LEGAL_OPENING = re.compile(
    r"\W*(?:this (?:e-?mail|message)|the (?:informat|content)|tato|tento|obsah)"
)
_POSTSCRIPT = re.compile(r"\W*(?:p\.? ?)+s\b|\W*(?:edit|update|btw|sorry|actually|wait|oprava)\b")
_VERB_ENDING = re.compile(r"^ne|\w{3}(?:ed|ing|no|te)$")
_MOST_WORDS = 10


def boilerplate(
    lines: list[MailLine], names: Collection[str], is_order: Callable[[str], bool]
) -> set[int]:
    """Which lines are a signature or a footer. Those stand below the first order, and hold none."""
    first = next((at for at, line in enumerate(lines) if is_order(line.text)), -1)
    found = {at for at, line in enumerate(lines) if _is_footer(line.text)}
    for block in _blocks(lines, first + 1):
        found.update(_signature(lines, block, names, is_order))
    return found | {at for at in _legal(lines, first + 1) if not is_order(lines[at].text)}


def _is_footer(text: str) -> bool:
    """A rule, or `Sent from my iPhone` in any language."""
    plain = _EXCUSE.sub("", " ".join(plain_words(_LINK.sub("", text)))).strip()
    if not (_DEVICE.search(plain) and _SENT.search(plain)):
        return bool(_RULE.fullmatch(text))
    words = words_of(plain)[1:]
    return len(words) < _MOST_WORDS and not any(map(is_speech, words)) and not _has_step(words)


def _blocks(lines: list[MailLine], start: int) -> Iterator[range]:
    """The runs of lines between quotations."""
    for end in range(start, len(lines) + 1):
        if end == len(lines) or lines[end].kind is not LineKind.TEXT:
            yield range(start, end)
            start = end + 1


def _signature(
    lines: list[MailLine], block: range, names: Collection[str], is_order: Callable[[str], bool]
) -> Iterator[int]:
    has_contact = any(_is_contact(lines[at].text) for at in block)
    dashed = signed = after_sign_off = False
    for at in block:
        text = lines[at].text
        words = [word for word in words_of(_LINK.sub("", text)) if word.folded.isalpha()]
        if dashed:
            fits = _is_under_dashes(text, words, is_order)
        elif (
            after_sign_off and len(words) == 1 and text.istitle() and lines[at - 1].text[-1] == ","
        ):
            fits = not is_speech(words[0]) and SENSES.get(words[0].folded) not in DICE
        elif words and is_known_name(words[0], names) and looks_like_name(words):
            fits = not _has_step(words, ACTS[:7])
        elif is_order(text) and not _is_contact(text):
            fits = False
        else:
            alone = lines[at].apart and text.isalpha() and not _VERB_ENDING.search(fold(text))
            fits = _is_name(words, names, signed or after_sign_off or alone) or (
                _is_detail(text, words, signed and has_contact, signed)
            )
        if fits and text != UNREAD and "?" not in _LINK.sub("", text):
            yield at
        rest, kinds = without_courtesy(words, names, expects_name=False)
        after_sign_off = not rest and kinds == {"sign_off"}
        signed |= fits or (not rest and "name" in kinds)
        dashed |= text == "--"


def _is_under_dashes(text: str, words: list[Word], is_order: Callable[[str], bool]) -> bool:
    """Anything goes there but a step or an afterthought."""
    if len(words) == 1 and text.istitle() and not any(map(str.isdigit, text)):
        return not is_speech(words[0])
    afterthought = _POSTSCRIPT.match(fold(text)) or (
        _has_step(words) and any(map(is_speech, words))
    )
    return _is_contact(text) or not (is_order(text) or afterthought)


def _is_name(words: list[Word], names: Collection[str], expected: bool) -> bool:
    """A lone word could as well be `Retracted`, so it must be known, or stand where names do."""
    if not looks_like_name(words) or _has_step(words[1:], ACTS[:7]):
        return bool(words) and " ".join(word.folded for word in words) in names
    if expected or len(words[0].folded) == 1 or is_known_name(words[0], names):
        return True
    return len(words) > 1 and not any(word.written.isupper() for word in words)


def _is_detail(text: str, words: list[Word], among_contacts: bool, signed: bool) -> bool:
    """A post, a firm, an address or a number: no sentence, and no step."""
    if len(words) > 2 * _MOST_WORDS or any(is_speech(w) for w in words if len(w.folded) > 1):
        return False
    if _has_step([word for word in words if word.written.islower()]) or _has_step(words[:1], ACTS):
        return False
    capitals = all(word.written[0].isupper() for word in words if len(word.folded) > 3)
    if _is_contact(text):
        return signed or capitals or len(words) < 3
    titled = text[0].isupper() and capitals
    return (
        signed
        and bool(words)
        and (among_contacts or titled or bool(_OCCUPATION.search(fold(text))))
    )


def _is_contact(text: str) -> bool:
    return bool(_LINK.search(text) or _CONTACT.search(text))


def _has_step(words: list[Word], senses: Collection[str] = (*ACTS, *DICE)) -> bool:
    return any(SENSES.get(word.folded) in senses for word in words)


def _legal(lines: list[MailLine], start: int) -> Iterator[int]:
    """A paragraph in lawyers' words, from the line where they begin."""
    paragraph: list[int] = []
    for at in range(start, len(lines) + 1):
        if at == len(lines) or lines[at].apart:
            texts = [fold(lines[each].text) for each in paragraph]
            terms = set(_LEGAL.findall(" ".join(texts)))
            opens = [bool(_LEGAL.search(text) or _LEGAL_OPENING.match(text)) for text in texts]
            if len(terms) + any(map(_LEGAL_OPENING.match, texts)) >= 2:
                notice = zip(paragraph, texts, strict=True)
                yield from [each for each, text in notice if not _POSTSCRIPT.match(text)][
                    opens.index(True) :
                ]
            paragraph = []
        paragraph.append(at)
