"""Greetings, thanks, sign-offs, small talk and names: words that plainly change no move."""

import re
from collections.abc import Collection

from pbem.mail.reading.lexicon import SENSES, word_set
from pbem.mail.reading.wording import Word

_GREETING = (
    r"(?:hi|hello|hey|hiya|dear|greetings|(?:good )?(?:morning|afternoon|evening)|ahoj\w*|cau\w*"
    r"|nazdar\w*|zdar|zdravim|zdravicko|cus\w*|dobry (?:den|vecer)|dobre (?:rano|odpoledne)"
    r"|mil[yai]|vazen[yai])(?: (?:all|there|everyone|everybody|guys|folks|both|friends|team"
    r"|again|vsem|vsichni|vespolek|lidi|vas|pratele|kluci|holky))*"
)
_SIGN_OFF = (
    r"(?:many )?thanks(?: (?:a lot|so much|again|in advance|all))?|thank you(?: (?:very|so) much)?"
    r"|thx|ty$|ta$|cheers|(?:with )?(?:(?:best|kind|kindest|warm|warmest) )?(?:regards|wishes)"
    r"|rgds|br$|(?:all the )?best$|(?:yours )?(?:sincerely|faithfully|truly)|yours$|warmly"
    r"|(?:lots of )?love$|hugs|(?:good)?bye|see (?:you|ya)(?: soon| later)?|take care"
    r"|talk (?:soon|later)"
    r"|good ?night|have a (?:good|nice|great|lovely) (?:day|one|evening|weekend)|x+o?x*o?$"
    r"|(?:predem |moc )?(?:diky?|dikes|dekuj[iu]|dekujeme)(?: moc| predem| mockrat| pekne)?"
    r"|s (?:pratelskym )?pozdravem|s uctou|zdravi|mej(?:te)? se(?: hezky| fajn| krasne)?|pa(?: pa)?"
    r"|papa|zatim(?: ahoj| cau| pa)?$|(?:preji |preju )?(?:hezky|pekny|krasny) (?:den|vecer|vikend"
    r"|zbytek dne)|dobrou noc|na ?shledanou|mit freundlichen grussen|cordialement"
)
_SMALL_TALK = (
    r"(?:so )?(?:sorry|apologies)(?: all)? (?:for|about) (?:the |my )?(?:delay|wait|late reply"
    r"|slow reply|being (?:so )?(?:late|slow))|sorry im late|good luck(?: all| everyone)?|gl hf"
    r"|have fun|(?:nice|good|great|lovely) (?:one|move|game)(?: all| everyone)?|gg"
    r"|well (?:played|done)|no rush"
    r"|your (?:turn|move|go)(?: now)?|over to you|(?:ha){2,}|lol|here (?:we go|goes)"
    r"|fingers crossed|hope (?:you are|youre|all is) (?:all )?well|merry christmas"
    r"|happy (?:new year|birthday|easter|holidays)|thanks? (?:you )?for (?:the game|waiting)"
    r"|(?:omlouvam se|sorry|pardon|promin(?:te)?) za (?:zpozdeni|zdrzeni|pozdni odpoved)"
    r"|hodne (?:stesti|zdaru)|(?:pekny|hezky|dobry) tah|(?:jsi|jste) na (?:tahu|rade)|ted ty"
    r"|(?:hezke|vesele|krasne) (?:svatky|vanoce|velikonoce)(?: vsem)?|at se dari|vsechno nejlepsi"
    r"|(?:diky|dekuji?u?) za (?:hezkou |peknou )?hru"
)
_ANY = rf"(?P<small_talk>{_SMALL_TALK})|(?P<greeting>{_GREETING})|(?P<sign_off>{_SIGN_OFF})"
_AT_START = re.compile(rf"(?:(?:and|a) )?(?:{_ANY})(?: |$)")
_AT_END = re.compile(rf" (?:(?:and|a) )?(?:{_SIGN_OFF})$")

# Nobody signs with these, whatever their capitals.
SPEECH = word_set("""
    i im ill id ive you your we it its that thats this these what why how when which who is are
    was were be do does did dont doesnt didnt not no nope nah never nevermind mind wait hold
    hang stop cancel undo ignore disregard forget scrap scratch skip sorry oops whoops kidding
    joking joke jk maybe perhaps probably unsure wrong mistake actually instead rather but or if
    unless only please yet later tomorrow think thinking should could would can cant will wont
    change changed back again also then too either else other draft test testing just ps pps
    edit update correction abort retract withdrawn pending idea example question hypothetically
    tentative provisional help ja ty to tohle toto ten jsem jsi je neni bych by se si ne nic
    nebo ale kdyz pokud jestli jinak pockej pockat pockejte moment zrus zrusit zruste rusim
    storno zpet stuj pardon promin omyl chyba spatne blbost vtip sranda mozna asi snad nevim
    zatim jeste pak potom zitra radsi radeji vlastne oprava prosim co jak proc kdy taky nehraj
    nehrat nehrajte nehraju neplati nechci nedelej neposilat nebrat ignoruj ignorovat zapomen
    navrh otazka zkouska
""")
_GIVEN_NAMES = word_set("""
    adam alex alice amy andrew andy ann anna anne ben beth bill bob carol cath charlie chris
    claire dad dan daniel dave david ed emily emma eva eve frank fred george grace hannah harry
    helen ian jack jake james jane jen jenny jess jim jo joe john jon julia kate katie ken kim
    laura leo lisa liz lucy luke maria marie mark martin mary matt meg michael mike mom mum nick
    olivia pat paul pete peter phil rachel richard rob robert rose ruth sam sarah simon sophie
    stan steve sue ted tim tom tony alena ales anicka anka bara barbora eliska filip franta
    frantisek hana hanka honza ivan ivana jakub jan jana jarda jaroslav jiri jirka jitka josef
    kacka karel katka klara kuba lenka lucie lucka ludek lukas mama marek marketa martina matej
    michal milan mirek misa monika ondra ondrej pavel pavla pepa peta petr petra radek roman
    standa tata tereza terka tomas tonda vaclav vasek vera verca babicka deda gran grandma
    grandpa veronika vojta zdenek zuzana zuzka
""")
_KISSES = re.compile("x+|xoxo")
_PARTICLES = ("van", "von", "de", "der", "la", "and", "a", "&")
_MOST_NAMES = 5


def is_speech(word: Word) -> bool:
    return word.folded in SPEECH and not (len(word.written) == 2 and word.written == "IT")


def is_known_name(word: Word, names: Collection[str]) -> bool:
    """One at the table, in any case that Czech may give it, or a common given name."""
    if word.folded in SENSES or is_speech(word):
        return False
    stems = (name[: max(3, len(name) - 2)] for name in names if len(name) > 2)
    inflected = word.written[0].isupper() and any(map(word.folded.startswith, stems))
    return inflected or word.folded in names or word.folded in _GIVEN_NAMES


def looks_like_name(words: list[Word]) -> bool:
    """`Petr`, `A. Nováková` and `Anna White`; but not `Never Mind` or `Take Gold`."""
    proper = [word for word in words if word.written not in _PARTICLES]
    return (
        0 < len(proper) <= _MOST_NAMES
        and all(word.written[0].isupper() and word.folded.isalpha() for word in proper)
        and not any(is_speech(word) for word in proper if len(word.folded) > 1)
        and not SENSES.get(proper[0].folded)
    )


def without_courtesy(
    words: list[Word], names: Collection[str], expects_name: bool
) -> tuple[list[Word], set[str]]:
    """What is left of a clause, and the kinds of courtesy that were taken off its ends."""
    kinds: set[str] = set()
    while found := _AT_START.match(_spelt(words)):
        kinds.add(found.lastgroup or "")
        words = words[len(found[0].split()) :]
    if (kinds or expects_name) and looks_like_name(words):
        return [], kinds | {"name"}
    if len(words) > 1 and _KISSES.fullmatch(words[-1].written) and looks_like_name(words[:-1]):
        return [], kinds | {"name"}
    while words and is_known_name(words[0], names) and (kinds or len(words) == 1):
        words, kinds = words[1:], kinds | {"name"}
    signed = len(words) - (len(words) > 1 and is_known_name(words[-1], names))
    if found := _AT_END.search(_spelt(words[:signed])):
        return words[: signed - len(found[0].split())], kinds | {"sign_off"}
    return words, kinds


def _spelt(words: list[Word]) -> str:
    return " ".join(word.folded.replace(" ", "") for word in words)
