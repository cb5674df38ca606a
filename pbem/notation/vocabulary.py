"""The words that the reader knows, each mapped to its canonical English form."""

import re

from pbem.folding import fold


def _forms(**spellings: str) -> dict[str, str]:
    return {form: word for word, forms in spellings.items() for form in (word, *forms.split())}


def _adjective(stem: str) -> str:
    endings = ("a", "y", "e", "ou", "ym", "eho", "emu", "em", "i")
    return " ".join(stem + ending for ending in endings)


VERBS = _forms(
    claim="zaber zabrat zabiram zaberu zaberte",
    build="stav stavet stavim postav postavit postavim stavej stavte",
    decorate="ozdob ozdobit ozdobim zdob zdobim ozdobte",
    move="posun posunout posunu posouvam posunuji posunte",
    take="vezmi vzit vezmu vem beru vezmete",
    workshop="workshops dilna dilnu dilny dilnou dilne",
    guild="guilds cech cechu cechem",
    cash="smen smenit smenim smenuji smente",
    reroll="prehod prehodit prehodim prehazuji prehodte",
    end="konec koncim ukonci ukoncit",
)
COLOUR_WORDS = _forms(
    red=_adjective("cerven"),
    blue=_adjective("modr"),
    green=_adjective("zelen"),
    yellow=_adjective("zlut"),
    white=_adjective("bil"),
)
MATERIAL_WORDS = _forms(
    wood="woods drevo dreva drev drevem drevu drevy",
    brick="bricks cihla cihlu cihly cihel cihlou cihlami cihle",
    stone="stones kamen kameny kamene kamenu kamenem kameni",
    gold="golds zlato zlata zlat zlatem zlatu zlaty",
    emerald="emeralds smaragd smaragdy smaragdu smaragdem",
    amethyst="amethysts ametyst ametysty ametystu ametystem",
)
KEYWORDS = _forms(
    pay="zaplat zaplatit zaplatim platim zaplatte",
    get="ziskej ziskat ziskam ziskavam ziskejte",
    free="zdarma zadarmo",
    none="nothing zero nic zadna zadnou",
    rubles="ruble rouble roubles rubl rublu rubly",
    recognition="uznani",
    prestige="prestiz prestize",
    die="dice kostka kostku kostkou",
)
WORDS = VERBS | COLOUR_WORDS | MATERIAL_WORDS | KEYWORDS

# Not part of the notation, but known, so that a refusal can suggest the digit.
_COUNTS = ("one jeden jednu", "two dva dve", "three tri", "four", "five")
COUNT_WORDS = {word: str(n) for n, words in enumerate(_COUNTS, 1) for word in words.split()}
QUOTATION_MARKS = "\"'“”„‘’‚«»"

_TOKEN = re.compile(r"[a-z]+|[0-9]+|\S")


def tokens(text: str) -> list[str]:
    """Words, numbers and signs, with known words in their canonical form."""
    return [WORDS.get(token, token) for token in _TOKEN.findall(fold(text))]
