"""Whose fault a refusal is, whether it came as an SMTP answer or in a bounce. Codes: RFC 3463."""

import re

from pbem.store.outbox import Fault

_ADDRESS = re.compile(r"(?<![^\s<])[^\s<>@]++@[^\s<>]++")
_STATUS = re.compile(r"(?<![\w.])([45])\.([0-7]\.\d{1,3})(?!\.?\d)")
_BAD_ADDRESS = ("1.1", "1.2", "1.3", "1.6", "1.10", "1.351", "2.1")
_SAYS_LITTLE = ("0.0", "1.0", "5.0", "4.4")
_ONLY_AS_ITSELF = r"\b5\.7\.60\b|sendasdenied"

# The store has this value once the provider has refused `name+TOKEN@` as a sender.
BARE_SENDER = "bare-sender"

# The first that matches decides. Words come before codes, as Postfix gives 5.1.0 for either party.
_SIGNS: dict[Fault, str] = {
    "login": r"^53[0458]\b",
    "sender": r"\b[45]\.1\.[78]\b|sender (address|rejected|verif)|" + _ONLY_AS_ITSELF,
    "quota": r"\b5\.(4\.5|1\.90|2\.25[1-5])\b|submissionquota|throttl|sending (limit|quota)"
    r"|limit for sending|outboundspam|refusequota",
    "relay": r"^454\b|relay(ing)? (access |is )?(denied|not permitted)|unable to relay",
    "crowded": r"^4\d\d\b.*(too many|concurrent).*connections|^432 4\.3\.2\b",
    "policy": r"answer/69585\b",  # Gmail will not let it out
    "address": r"^(?!4).*\b5\.4\.1\b.*recipient address rejected",  # Microsoft's unknown user
}
_FULL = re.compile(r"\b[45]\.2\.2\b|\bfull\b(?! details)|quota")
_POLICY = re.compile(r"sender|authenticat|denied|blocked|helo|spam|policy|blacklist|spf|dkim")

# Nobody's mail gets past these until the host, or time, has mended something.
HOSTS_FAULTS: tuple[Fault, ...] = ("login", "sender", "quota", "relay", "shared")


def classify_smtp_failure(answer: str, *, permanent: bool, about_recipient: bool) -> Fault:
    """`about_recipient`: it answers RCPT, or is a bounce."""
    text = without_addresses(answer).lower()
    if named := next((fault for fault, sign in _SIGNS.items() if re.search(sign, text)), None):
        return named
    codes = (code for _, code in _STATUS.findall(text) if code not in _SAYS_LITTLE)
    code = next(codes, None)
    if permanent and code in _BAD_ADDRESS:
        return "address"
    if _FULL.search(text):
        return "full"
    if not permanent:
        return "delay"
    if code.startswith("7.") if code else _POLICY.search(text):
        return "policy"
    return "likely-address" if about_recipient and code is None else "other"


def wants_bare_sender(answer: str) -> bool:
    return re.search(_ONLY_AS_ITSELF, answer.lower()) is not None


def without_addresses(answer: str) -> str:
    return _ADDRESS.sub("…", answer)


def are_alike(one: str, other: str) -> bool:
    """But for the addresses, and the ids and figures that servers add."""

    def gist(answer: str) -> tuple[str, list[str]]:
        return answer[:3], [word for word in without_addresses(answer).split() if word.isalpha()]

    return gist(one) == gist(other) and _STATUS.findall(one) == _STATUS.findall(other)
