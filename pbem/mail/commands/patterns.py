"""What each command looks like, in folded words with one space between them."""

# fmt: off
# ruff: noqa: E501
PATTERNS = {
    "change address": r"(?:(?:change|new) (?:my )?address(?: to)?|nova adresa) (?:< )?mailaddress(?: >)?",
    "stop": (
        r"unsubscribe|stop(?: (?:sending )?(?:me )?(?:all )?(?:the |my )?(?:e ?)?(?:mail[s"
        r"y]?|postu))?|odhlas(?:it|te)?(?: odber)?|(?:zastav(?:it|te)?|neposil(?:at|ejte))"
        r" (?:all )?(?:the |my )?(?:e ?)?(?:mail[sy]?|postu)"
    ),
    "resume": (
        r"(?:resume|obnov(?:it|te)?)(?: (?:all )?(?:the |my )?(?:e ?)?(?:mail[sy]?|postu))"
        r"?|(?:re)?subscribe"
    ),
    "revoke": r"revoke(?: all| my)*(?: links)?|zneplatnit(?: odkazy)?",
    "plan": r"(?:plan|(?:na)?planuj[iu]?|naplanovat)(?! to\b)(?: .+)?",
    "cancel plan": r"(?:cancel|withdraw|drop) (?:my |the )?plan|zrus(?:it|te)? plan",
    "hint": (
        r"(?:give me )?(?:a )?(?:hint|tip)|what should i (?:do|play)|porad(?:te|it)?(?: mi"
        r")?"
    ),
    "tables": r"(?:show |list )?(?:open )?tables|(?:volne |otevrene )?stoly",
    "standings": r"(?:show )?(?:standings|ratings?|record)|poradi|zebricek|tabulk[au]",
    "offer": (
        r"(?:offer (?:a )?(?:table|game)|nabi(?:zim|dnout) (?:stul|hru))(?: (?:for|pro) (?"
        r"P<size>\w+)(?: players| hrace)?)?(?: (?P<hours>\d+) (?:hours?|hodin[ay]?)(?: a t"
        r"urn| na tah)?)?"
    ),
    "join": (
        r"(?:join|pri(?:dat|dam|pojit) se(?: ke?)?)(?: the)?(?: table| stolu)?(?: (?P<whic"
        r"h>.+))?"
    ),
    "leave": r"(?:leave(?: the)?(?: table)?|odejit(?: od stolu)?)(?: (?P<which>\w+ \d+))?",
    "sit out": r"sit out(?: the league| the season)?|vynech(?:at|am) ligu",
    "league": r"play (?:in )?(?:the )?league|hrat ligu",
    "help": (
        r"(?:need |some )*help|commands|instructions|how do i (?:play|move|reply)|what can"
        r" i do|napoved[au]|pomoc|pomoz(?:te)?|prikazy|jak (?:se to hraje|mam hrat)|co mam"
        r" delat"
    ),
    "board": (
        r"(?:(?:show|get|give|see|ukaz(?:te)?|posli(?:te)?|zobraz(?:it)?) (?:me |mi )?)?(?"
        r":the )?(?:board|status|desk[au]|stav hry)"
    ),
    "rules": (
        r"(?:(?:show|get|give|see|ukaz(?:te)?|posli(?:te)?|zobraz(?:it)?) (?:me |mi )?)?(?"
        r":the )?(?:rules|how to play|pravidla)"
    ),
    "history": (
        r"(?:(?:show|get|give|see|ukaz(?:te)?|posli(?:te)?|zobraz(?:it)?) (?:me |mi )?)?(?"
        r":the )?(?:history|histori[ei]|prubeh hry)"
    ),
    "log": (
        r"(?:(?:show|get|give|see|ukaz(?:te)?|posli(?:te)?|zobraz(?:it)?) (?:me |mi )?)?(?"
        r":the )?(?:log|zaznam(?: hry)?)"
    ),
    "undo": (
        r"undo|take (?:it|that) back|(?:vzit |vrat(?:it|te)? )(?:tah |to )?zpet|vrat(?:it)"
        r"? tah"
    ),
    "new game": (
        r"(?:start )?(?:a )?new game(?: (?:with|against) .+)?|start a game (?:with|against"
        r") .+|(?:zaloz(?:it|te)? )?nov(?:a hra|ou hru)(?: (?:se?|proti) .+)?"
    ),
    "name table": r"(?:re)?name (?:the )?(?:table|game) .+|nazev (?:stolu|hry) .+",
    "cancel table": r"cancel (?:the |my |this )?(?:table|game)|zrus(?:it|te)? (?:stul|hru)",
    "away": (
        r"(?:(?:jsem|budu) )?(?:away|on holiday|on vacation|travell?ing|pryc|mimo|na dovol"
        r"ene|dovolena)(?: (?P<after>(?:(?:for|na) )?(?:the )?(?:next |a )?(?:\w+ )?(?:day"
        r"s?|den|dn[yiu]|weekend|vikend|weeks?|tyden|tydn[yu]|fortnight)|(?:until|till|til"
        r"|through|do)(?: \w+){1,5}))?|(?P<before>(?:(?:for|na) )?(?:the )?(?:next |a )?(?"
        r":\w+ )?(?:days?|den|dn[yiu]|weekend|vikend|weeks?|tyden|tydn[yu]|fortnight)|(?:u"
        r"ntil|till|til|through|do)(?: \w+){1,5}) (?:jsem|budu) (?:away|on holiday|on vaca"
        r"tion|travell?ing|pryc|mimo|na dovolene|dovolena)"
    ),
    "back": r"(?:come )?back|(?:uz )?(?:jsem )?(?:zpet|zpatky)",
    "language": (
        r"(?:(?:change |switch |set )?(?:language |jazyk )?(?:to )?|write (?:to me )?in |p"
        r"is(?:te)? (?:mi )?)(?:(?P<cs>czech|cesky|cestin[au])|(?P<en>english|anglicky|ang"
        r"lictin[au]))|(?:language|jazyk) (?P<code>cs|en)"
    ),
    "time zone": r"(?:time ?zone|casove pasmo)(?: \w+){1,4}",
    "quiet hours": (
        r"(?:quiet hours|nocni klid) (?:from |od )?(?P<quiet_from>\d\d?)(?::00)? (?:to |do"
        r" )?(?P<quiet_until>\d\d?)(?::00)?"
    ),
    "digest": r"(?:digest|souhrn) (?:(?P<on>on|zapnout)|off|vypnout)",
    "receipts": r"(?:receipts|potvrzeni) (?:(?P<on>on|zapnout)|off|vypnout)",
    "ask again": r"ask again|ptej(?:te)? se znovu",
    "poke": r"(?:poke|(?:po)?stouchn(?:i|out)|popohnat|popozen)(?: \w+)?",
    "more time": (
        r"give (?:\w+ )?(?:more time|another day|one more day)|give time|more time|(?:prid"
        r"(?:at|ej|avam) )?vice? casu|prid(?:at|ej|avam) (?:cas|den)|den navic"
    ),
    "propose bot": r"propose (?:the |a )?bot|navrh(?:uj[iu]|nout) bota",
    "propose person": r"(?:propose|navrhuj[iu]|navrhnout)(?: \w+){0,4} (?:< )?mailaddress(?: >)?",
    "end game": (
        r"(?:propose (?:to |we )?)?(?:end|abandon) (?:the |this )?game(?P<scored> (?:and )"
        r"?scored?)?|propose (?:the )?end|(?:navrhuj[iu] )?(?:ukoncit hru|konec hry)(?P<bo"
        r"dy> s body)?"
    ),
    "agree": r"agreed?|souhlas(?:im)?",
    "object": r"object(?:ion)?|disagree|withdraw|nesouhlas(?:im)?|namit(?:am|ka)|jsem proti",
    "seat bot": r"seat (?:the |a )?bot|posad(?:it|te)? bota",
    "invite": r"(?:invite|pozv(?:at|i|ete))(?: \w+){0,4} (?:< )?mailaddress(?: >)?",
    "start": r"start(?: as we are| the game)?|zacit(?: bez nich| hru)?|zacneme",
    "accept": (
        r"(?:gladly |happily |rada? )?(?:accept(?:ed)?|prijim(?:am|ame)|prijmu|prijmout)(?"
        r": (?:the |your )?invit\w+| pozvan\w+)?|count me in|im in|i am in|(?:id )?love to"
        r"|(?:ill|i will|lets) play|jdu do toho|hraj[iu]|budu hrat|(?:rada? )?si zahraj[iu"
        r"]|pocitej(?:te)? se mnou"
    ),
    "decline": (
        r"(?:decline|odmit(?:am|nout))(?: (?:the |your )?invit\w+| pozvan\w+)?|count me ou"
        r"t|im out|not this time|(?:cant|cannot|wont) play|nehraj[iu]|nebudu hrat|nechci h"
        r"rat|tentokrat ne"
    ),
    "snooze": (
        r"snooze|remind me(?: tomorrow| later)?|odloz(?:it)?|pripom\w+(?: mi)?(?: to)? zit"
        r"ra"
    ),
    "notes": r"(?:notes|poznamky) .+",
    "resign": (
        r"(?:resign|quit|give up)(?: (?:from )?(?:the|this) game)?|leave (?:the|this) game"
        r"|vzd(?:avam|at|am)(?: se| to| hru)?|rezignuj[iu]|odstup(?:uj[iu]|it)|koncim (?:s"
        r" hrou|ve hre)"
    ),
    "rematch": r"(?:a )?rematch|play again|another game|odvet[au]|(?:jeste jednu|dalsi) hru",
    "cancel address": r"cancel (?:the |my )?(?:new )?address|zrus(?:it|te)? (?:novou )?adresu",
}
