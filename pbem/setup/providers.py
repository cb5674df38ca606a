"""Well-known mail providers: their servers, and what to do there when a sign-in fails."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Provider:
    name: str
    imap: str = ""
    smtp: str = ""
    advice: str = (
        "Check the password, and that the account has IMAP and SMTP turned on. Many providers "
        "want an app password, made in the account's security settings."
    )
    domains: tuple[str, ...] = ()  # `name.*` stands for any country's
    oauth: bool = False
    imap_user: str = ""  # if it is not the address
    smtp_user: str = ""


_MICROSOFT_ADVICE = (
    "Microsoft takes no password, only a sign-in through an app of your own: see “Microsoft” in "
    "docs/hosting.md. The app must allow public client flows, and you must sign in as this very "
    "address. IMAP must be on in Outlook's settings, and in Microsoft 365 an administrator must "
    "allow “Authenticated SMTP” for the mailbox."
)
LOCAL_PART = "%EMAILLOCALPART%"  # as autoconfig writes it

PROVIDERS = {
    "gmail": Provider(
        "Gmail",
        "imaps://imap.gmail.com",
        "smtps://smtp.gmail.com",
        "Gmail wants an app password, not your usual one. Turn on 2-step verification, then make "
        "one at https://myaccount.google.com/apppasswords",
        ("gmail.com", "googlemail.com"),
    ),
    "outlook": Provider(
        "Outlook.com",
        "imaps://outlook.office365.com",
        "smtp+starttls://smtp-mail.outlook.com",
        _MICROSOFT_ADVICE,
        ("outlook.*", "hotmail.*", "live.*", "msn.com"),
        oauth=True,
    ),
    "microsoft365": Provider(
        "Microsoft 365",
        "imaps://outlook.office365.com",
        "smtp+starttls://smtp.office365.com",
        _MICROSOFT_ADVICE,
        oauth=True,
    ),
    "seznam": Provider(
        "Seznam",
        "imaps://imap.seznam.cz",
        "smtps://smtp.seznam.cz",
        "Seznam takes the account's password. With two-step verification, set a password for "
        "applications (“heslo pro aplikace”) at https://ucet.seznam.cz and use that.",
        ("seznam.cz", "email.cz", "post.cz"),
    ),
    "icloud": Provider(
        "iCloud",
        "imaps://imap.mail.me.com",
        "smtp+starttls://smtp.mail.me.com",
        "iCloud wants an app-specific password. Make one under “Sign-In and Security” at "
        "https://account.apple.com",
        ("icloud.com", "me.com", "mac.com"),
        imap_user=LOCAL_PART,
    ),
    "yahoo": Provider(
        "Yahoo",
        "imaps://imap.mail.yahoo.com",
        "smtps://smtp.mail.yahoo.com",
        "Yahoo wants an app password. Make one at https://login.yahoo.com/account/security",
        ("yahoo.*", "ymail.com"),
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
