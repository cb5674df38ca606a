"""Well-known mail providers: their servers, and what to do there when a sign-in fails."""

from collections.abc import Callable
from dataclasses import dataclass

from pbem.translator import Translator


def _any_steps(words: Translator) -> list[str]:
    return [
        words._("Check that the account has IMAP and SMTP turned on."),
        words._("Many providers want an app password, made in the account's security settings."),
    ]


def _gmail_steps(words: Translator) -> list[str]:
    return [
        words._("Turn on 2-step verification at https://myaccount.google.com/security"),
        words._("Make an app password at https://myaccount.google.com/apppasswords"),
        words._("Give that password here, not your usual one."),
    ]


def _microsoft_steps(words: Translator) -> list[str]:
    return [
        words._(
            "Microsoft is the hardest choice, and may not work at all: new Outlook accounts "
            "are reported to have sending switched off for good, and Microsoft 365 blocks it by "
            "default. A free account at Gmail or Seznam is far likelier to work."
        ),
        words._(
            "It takes no password, so register an app of your own at https://entra.microsoft.com "
            "and let it allow public client flows. That needs an Azure directory, for which "
            "Microsoft asks for a payment card."
        ),
        words._(
            "Turn on IMAP in Outlook's settings. In Microsoft 365, an administrator must allow "
            "“Authenticated SMTP” and the sign-in by a device code."
        ),
        words._("Give the app's client ID here, and then sign in as this very address."),
    ]


def _seznam_steps(words: Translator) -> list[str]:
    return [
        words._("In the mailbox's settings, see that access by IMAP and SMTP is turned on."),
        words._(
            "Give the account's password here. With two-step verification, first set a password "
            "for applications at https://ucet.seznam.cz and give that."
        ),
    ]


def _icloud_steps(words: Translator) -> list[str]:
    return [
        words._(
            "Make an app-specific password under “Sign-In and Security” at https://account.apple.com"
        ),
        words._("Give that password here, not your usual one."),
    ]


def _yahoo_steps(words: Translator) -> list[str]:
    return [
        words._("Make an app password at https://login.yahoo.com/account/security"),
        words._("Give that password here, not your usual one."),
    ]


@dataclass(frozen=True)
class Provider:
    name: str
    imap: str = ""
    smtp: str = ""
    steps: Callable[[Translator], list[str]] = _any_steps  # what the host does there
    domains: tuple[str, ...] = ()  # `name.*` stands for any country's
    oauth: bool = False
    imap_user: str = ""  # if it is not the address
    smtp_user: str = ""


LOCAL_PART = "%EMAILLOCALPART%"  # as autoconfig writes it

PROVIDERS = {
    "gmail": Provider(
        "Gmail",
        "imaps://imap.gmail.com",
        "smtps://smtp.gmail.com",
        _gmail_steps,
        ("gmail.com", "googlemail.com"),
    ),
    "seznam": Provider(
        "Seznam",
        "imaps://imap.seznam.cz",
        "smtps://smtp.seznam.cz",
        _seznam_steps,
        ("seznam.cz", "email.cz", "post.cz"),
    ),
    "icloud": Provider(
        "iCloud",
        "imaps://imap.mail.me.com",
        "smtp+starttls://smtp.mail.me.com",
        _icloud_steps,
        ("icloud.com", "me.com", "mac.com"),
        imap_user=LOCAL_PART,
    ),
    "yahoo": Provider(
        "Yahoo",
        "imaps://imap.mail.yahoo.com",
        "smtps://smtp.mail.yahoo.com",
        _yahoo_steps,
        ("yahoo.*", "ymail.com"),
    ),
    "outlook": Provider(
        "Outlook.com",
        "imaps://outlook.office365.com",
        "smtp+starttls://smtp-mail.outlook.com",
        _microsoft_steps,
        ("outlook.*", "hotmail.*", "live.*", "msn.com"),
        oauth=True,
    ),
    "microsoft365": Provider(
        "Microsoft 365",
        "imaps://outlook.office365.com",
        "smtp+starttls://smtp.office365.com",
        _microsoft_steps,
        oauth=True,
    ),
}


def provider_of(domain: str) -> Provider | None:
    """`live.co.uk` is Microsoft's, but `live.example.org` must not be taken for it."""
    first, *rest = domain.split(".")
    is_national = rest == ["com"] or (
        rest[:-1] in ([], ["co"], ["com"]) and len("".join(rest[-1:])) == 2
    )
    names = {domain, f"{first}.*"} if is_national else {domain}
    return next((each for each in PROVIDERS.values() if names & set(each.domains)), None)


def provider_sending_at(host: str) -> Provider | None:
    """For a domain of one's own that a well-known provider serves."""
    return next((each for each in PROVIDERS.values() if each.smtp.endswith(f"//{host}")), None)


def user_name(pattern: str, address: str) -> str:
    local, _, domain = address.rpartition("@")
    user = pattern.replace("%EMAILADDRESS%", address).replace(LOCAL_PART, local)
    return user.replace("%EMAILDOMAIN%", domain) or address
