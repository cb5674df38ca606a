"""The words in which people speak of a move, in English and Czech, and the sense of each.

All are folded: lower case, with no diacritics and no apostrophes. A word that is not here is not
understood, so a filler must be one that cannot change what a sentence asks for.
"""

import re

from pbem.notation.vocabulary import WORDS
from pbem.rules.goods import DICE, TOKENS

_ADJECTIVE = "(a|y|e|ou|ym|eho|emu|em|i|o|ej|u)"
_FORMS = {
    "move": "moving moves mv shift advance advancing nudge slide posun(eme|uju|ul|ula|e|ujeme|uti)"
    " posouv(at|ej|a|ejte|ame) tahn(u|i|out|ete|eme|ul|ula) tahat taham hyb(u|am|ej) pohn(u|i|out)"
    " hn(u|out) presun(|u|out|te) presouvam soupn(u|i|out) sunu popojedu",
    "push": "pushing pushed postrc(|it|im|te) potlac(|it|im) priplat(|im|it|te) priplacim",
    "claim": "claiming claims reserve zab(ira|irat|ral|rala|ereme|ere) zabor obsad(|it|im|te)"
    " obsazuj(i|u) (za|)rezervuj(|i|u)",
    "build": "building builds deliver delivering delivers dod(at|am|ej|avam|ejte|ava)"
    " doruc(|it|im|te|uji|uju) dovez(|u|te|t) (od|pri|za|)vez(u|t) postav(te|il|ila) stavba stavbu",
    "complete": "completing completes dokonc(i|it|im|ete|uji|uju|il|ila) dostav(|et|im|te|it|el)"
    " dodel(am|at|ej)",
    "finish": "finishing",
    "decorate": "decorating ornament ornaments decoration ozdob(u|a|ou|il|ila) zdobit"
    " (na|vy)zdob(|it|im)",
    "take": "taking takes grab grabbing collect collecting vzal vzala vemu ber brat bereme"
    " seber(|u)"
    " sebrat",
    "workshop": "dilen",
    "open": "opening otevr(it|u|i|ete|el|ela|enim) otev(iram|ira) otviram",
    "guild": "cech(y|ovni)",
    "cash": "cashing smen(uju|il|ila) promen(|it|im) zpenez(|it|im)",
    "reroll": "rerolling prehoz(eni) prehazuju prehod(il|ila)",
    "end": "ending done finished ukonc(im|uji|uju|ete) hotovo",
    "pay": "paying pays paid spend spending give giving donate plat(|it) zaplat(il|ila)"
    " zaplacen(im|e|ou|ou) utrat(|it|im) odevzd(am|at|ej) daruj(|i|u)",
    "get": "getting gets gain receive need gives potrebuj(i|u) (pri|)nese ziska(|te|me|l|la)"
    " dostan(u|e|ete)",
    "buy": "buying purchase (|na|do|pri)koup(it|im|il|ila) (|na|do|pri)kup(|te) kupuj(i|u)",
    "sell": "selling prod(at|am|ej|avam|ejte|al|ala)",
    "trade": "trading swap swapping exchange convert vymen(|it|im|te|uji|uju|il|ila) men(im|it)",
    "red": f"cerven{_ADJECTIVE} rud{_ADJECTIVE} 🔴 🟥",
    "blue": f"modr{_ADJECTIVE} 🔵 🟦",
    "green": f"zelen{_ADJECTIVE} 🟢 🟩",
    "yellow": f"zlut{_ADJECTIVE} 🟡 🟨",
    "white": f"bil{_ADJECTIVE} ⚪ ⬜",
    "wood": "timber lumber logs drivi",
    "brick": "cihlam cihlicky",
    "stone": "kaminek kaminky sutr(|y) rock rocks",
    "gold": "zlat(ak|aky|e|o)",
    "rubles": "rubl(e|em|ech|ik|iky) money coin coins penize prachy",
    "deliveries": "delivery dodav(ka|ku|ky|ek|kou) doruceni",
    "prestige": "prestizi",
    "gem": "gems jewel jewels drahokam(|y|em|u) sperk(|y|em|u)",
    "door": "doors dvere dvermi",
    "arch": "arches oblouk(|em) okno",
    "cross": "kriz(|em|ek)",
    "craftsmen": "craftsman craftsmens remeslni(k|ci|ku|ky|kum|cich)",
    "teamsters": "teamster carters forman(|i|u|y|um|e|ech) povozni(ci|ku|ky|kum)",
    "merchants": "merchant kup(ec|ci|cu|ce|cum|cich) obchodni(ci|ku|ky|kum)",
    "clergy": "priest priests church knez(|i|e|u|im|ich) duchovn(i|ich|im|enstvo|enstva)",
    "free": "facedown gratis rubem",
    "faceup": "",
    "die": "kost(ky|ce|icku|ickou)",
    "none": "zadn(y|e|eho)",
    "without": "skip skipping bez nevyuz(it|iju|iji|ivam|ivej) nepouz(it|iju|iji|ivam|ivej)",
    "no": "",
    "all": "everything max maximum both vse vsechn(o|y|u) vsech vsim vsemi vsichni oba obe obema",
    "space": "spaces field fields spot square squares step steps place places position pol(e|i|em)"
    " polic(ko|ka|ek|ku) krok(|y|u)",
    "further": "farther extra more additional dal dale navic vic vice",
    "times": "krat",
    "action": "actions akc(e|i) pismeno",
    "option": "choice number suggestion moznost(|i) volb(a|u) cislo variant(a|u) nabidku navrh #",
    "for": "za pro",
    "to": "onto into na do",
    "by": "o",
    "with": "using w s se",
    "last": "other remaining spare posledni(|ho|m) zbyvajici zbyl(y|e|ou)",
    "and": "then also plus afterwards finally pak potom pote nasledne nakonec jeste taky too"
    " tomu &",
    "1": "one single jed(en|na|nu|no|nim|nou|noho|ne)",
    "2": "two dv(a|e|ema|ou)",
    "3": "three tri tremi",
    "4": "four ctyri ctyrmi",
    "5": "five pet",
    "6": "six sest",
    "7": "seven sedm",
    "8": "eight osm",
    "9": "nine devet",
    "10": "ten deset",
    "1st": "first prvni prvn(iho|im) prvou",
    "2nd": f"second druh{_ADJECTIVE}",
    "3rd": "third treti",
    "4th": f"fourth ctvrt{_ADJECTIVE}",
    "5th": f"fifth pat{_ADJECTIVE}",
    "6th": f"sixth sest{_ADJECTIVE}",
    "7th": f"seventh sedm{_ADJECTIVE}",
    "8th": f"eighth osm{_ADJECTIVE}",
    "option 1": "jednick(a|u)",
    "option 2": "dvojk(a|u)",
    "option 3": "trojk(a|u)",
    "option 4": "ctyrk(a|u)",
    "option 5": "petk(a|u)",
    "option 6": "sestk(a|u)",
    "option 7": "sedmick(a|u)",
    "option 8": "osmick(a|u)",
    "1 times": "once",
    "2 times": "twice dvakrat",
    "3 times": "thrice trikrat",
    "4 times": "ctyrikrat",
    "again": "znovu znova",
    # These say that something else is meant, and always make us ask.
    "not": "dont never wont cant cannot shouldnt nikoli nikoliv nechci nechtel(|a) misto",
    "rather": "actually meant mean instead correction oops scratch vlastne radsi radeji oprava"
    " opravuji myslel(|a)",
    "": "i ill id im me my mine we us our lets let will want wanna gonna going go goes am is be it"
    " its the this that these those them there here their of on at in from off up some just only"
    " simply now today please pls plz kindly ok okay alright right well so yes yeah yep sure hmm"
    " hm use do make play playing choose choosing pick picking select put putting placing lay add"
    " send bring visit visiting turn round tile slot section tower base middle dome card market"
    " token resources materials goods yield point points pips forward ahead along over clockwise"
    " own have got as usual normal x ja mi mne si bych bychom chci chtel(|a) rad(|a) prosim"
    " prosil(|a) poprosim tak takze tedy teda dobre fajn jo ano jasne ted nyni dnes dneska"
    " tentokrat jen jenom pouze tu ta toho tou tim tam tuhle tuto tenhle tento tohle svou"
    " svoji svuj sve svym moj(e|i) muj mou u v ve z ze k ke od hraj(|u|i|te|eme) zahraj(|u|i|te)"
    " (za|)hrat volim zvol(|im|it) vyb(iram|eru|er|rat) jdu jedu pujdu jdeme dam davam dej dejte"
    " dat poloz(|im|it|te) pokladam umist(i|it|im) prid(at|am|ej|avam) osad(|it|im)"
    " (po|vy)uz(ij|iju|iji|it|ivam|ijte) navstiv(|im|it) udel(am|ej|at) posl(u|i|at) tah tahu"
    " kolo kole cast casti vez(e|i) dil(ek|kem) vynos surovin(y|u|ami) bod(|y|u) dopredu vpred"
    " shall drop stick set top straight away because since ive lands dear mate protoze"
    " zacn(u|eme) pojedu hodim kopul(e|i) zaklad(|nu) ty tech hned rovnou naposledy trh trziste"
    " mam nich nej nim ni tom",
}

# Several words with one sense.
_PHRASES = {
    "faceup": r"face ?up|licem (?:nahoru|vzhuru)",
    "free": r"face ?down|licem dolu|rubem (?:nahoru|vzhuru)|free of charge|(?:without|not) paying"
    r"|bez placeni|neplatim",
    "amethyst": r"purple gems?|fialov\w+ drahokam\w*",
    "emerald": r"green gems?|zelen\w+ drahokam\w*",
    "rubles": r"(?:the|some|for) cash",
    "take none": r"(?:dont|do not|wont) take anything|nic (?:si )?neb\w+|neb(?:er|eru) (?:si )?nic",
    "reroll": r"re roll|roll again|hod\w* znovu|znovu hod\w*",
    "end": r"(?:end|finish|pass) (?:of )?(?:my |the )?(?:turn|move|go)|that ?i?s (?:all|it)"
    r"|nothing (?:else|more)|to je (?:ode me )?vse(?:chno)?|nic (?:dalsiho|vic)|vic nic"
    r"|(?:koncim|ukonc\w+) (?:svuj )?tah",
    "all": r"as (?:much|many) as (?:i can|possible|fits)|(?:all|whatever|what) (?:i|you) can"
    r"|whatever it gives|the lot|co (?:to )?(?:jde|pujde|da|se vejde)|co nejvic\w*",
    "get": r"at (?:mam|ziskam|dostanu)",
    "again": r"once more|one more time|jeste jednou",
    "not": r"instead of|rather than",
    "?": r"^(?:do|will|would|have|am|is) (?:i|it|that|this)(?= )|^mam(?= \w+t\b)",
    "": r"would (?:like|love)|id (?:like|love)|(?:can|could|would|will) you|th(?:is|at) one"
    r"|this time"
    r"|i (?:think|guess|reckon)(?= ill| i will| im| id)|(?:my|the) move(?: is)?|for me|za me"
    r"|pro me|muzes|muzete|as well|of course|^first(?= i| ill| move| cash| build| sell| buy)"
    r"|nejdriv\w*|nejprve|after that|in total|celkem|you(?= get)|^no(?= tak| dobre)|^no nic$"
    r"|let me|it is$|put me down for|(?:is|je) (?:mine|moje)|thats me|be able to|final answer",
}
_PHRASE = re.compile(r"\b(?:{})\b".format("|".join(f"({each})" for each in _PHRASES.values())))
_ENDINGS = re.compile(r"\(([^)]*)\)")
_MOST_LETTERS = 30


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


def _spellings(form: str) -> list[str]:
    """`kup(|te)` is `kup` and `kupte`."""
    choice = _ENDINGS.search(form)
    if choice is None:
        return [form]
    before, after = form[: choice.start()], form[choice.end() :]
    return [word for each in choice[1].split("|") for word in _spellings(before + each + after)]


SENSES = {
    word: sense
    for sense, forms in _FORMS.items()
    for form in (*([sense] if sense and " " not in sense else []), *forms.split())
    for word in _spellings(form)
} | WORDS
GOODS = (*TOKENS, "prestige", "deliveries")
ACTS = (
    *("move", "push", "claim", "build", "complete", "finish", "decorate", "take", "workshop"),
    *("open", "guild", "cash", "reroll", "end", "pay", "get", "buy", "sell", "trade"),
)
# A lone number or colour is a move among these fillers, but not in `I'll be there at 5`.
CHOOSING = word_set("""
    i ill id im will want wanna lets us the my this that please pls plz ok okay yes so just then and
    go going with for do play playing pick choose use now today time turn
    ja mi bych chci chtel chtela prosim poprosim tak takze tedy teda jo ano dobre jen tu to ta
    tentokrat naposledy
    hraju hraji hraj zahraj zahrajte zahraju volim zvolim vybiram jdu jedu pojedu dam davam si s se
""")
PLACING = word_set("on onto slot tile put lay goes na do dilek poloz polozim hodim")
PLURALS = {"bricks", "stones", "woods", "emeralds", "amethysts", "cihly", "kameny", "smaragdy"}
SINGULARS = {"brick", "emerald", "amethyst", "ruble", "rouble", "cihlu", "smaragd", "ametyst"}
_WORTH_MENDING = {*ACTS, *DICE, *GOODS, "craftsmen", "teamsters", "merchants", "clergy"} | {
    *("free", "none", "die", "further", "space", "all", "door", "arch", "cross")
}
_MENDABLE = [word for word, sense in SENSES.items() if sense in _WORTH_MENDING and len(word) > 2]


def with_phrases_joined(words: list[str]) -> list[str]:
    """Each phrase becomes the one word that has its sense."""
    senses = list(_PHRASES)
    return _PHRASE.sub(lambda found: senses[(found.lastindex or 1) - 1], " ".join(words)).split()


def near_senses(word: str) -> list[str]:
    """What a word that is not known may be a slip for, or a garbled copy of."""
    from rapidfuzz import distance, process  # few replies need it

    if not 2 < len(word) < _MOST_LETTERS:
        return []
    slips = max(word.count("\ufffd"), 1 if len(word) < 8 else 2)
    near = process.extract(word, _MENDABLE, scorer=distance.OSA.distance, score_cutoff=slips)
    return list(dict.fromkeys(SENSES[known] for known, score, _ in near if score == near[0][1]))
