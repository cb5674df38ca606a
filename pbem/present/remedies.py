"""What the host can do about a mail that was refused."""

from typing import assert_never

from pbem.store.outbox import Fault
from pbem.translator import Translator


def remedy(words: Translator, fault: Fault | None) -> str:
    match fault:
        case "address" | "likely-address":
            return words._("The address seems not to exist. Ask the player for another.")
        case "full":
            return words._("That mailbox is full. Tell the player; later mail is still tried.")
        case "quota":
            return words._(
                "Your account has reached its limit for sending. Mail goes when the limit lifts, "
                "usually within a day."
            )
        case "login" | "sender" | "relay":
            return words._(
                "The mail server does not accept your account or its address. "
                "Connect the mail account again, or run the doctor."
            )
        case "policy":
            return words._(
                "Your mail is taken for spam. With a domain of your own, check its SPF, DKIM and "
                "PTR records; otherwise ask your provider. Then try the mail again."
            )
        case "shared":
            return words._(
                "Several recipients fare the same, so the cause is likely your mail server or "
                "account. Run the doctor."
            )
        case "delay" | "crowded" | "other" | "unwritten" | None:
            return ""
        case _:
            assert_never(fault)
