"""What the host reads about a server that is unwell."""

from pbem.service.pulse import Trouble
from pbem.translator import Translator


def trouble_in_words(words: Translator, trouble: Trouble) -> tuple[str, str]:
    """Return what is wrong, and the next step. Neither holds anything private."""
    restore = words._(
        "Restore the newest automatic backup, under Server on the host's page. Or stop the "
        "server, move away what is left of the store, and run “pbem restore”."
    )
    match trouble:
        case "missing":
            return words._("The store of games has been deleted or replaced."), restore
        case "damaged":
            return words._("The store of games is damaged."), restore
        case "full":
            return (
                words._("The store's disk is full, or takes no more writes."),
                words._(
                    "Make room on it. Nothing is lost, and the games then go on by themselves."
                ),
            )
        case "unreachable":
            return (
                words._("The store of games does not answer."),
                words._(
                    "Check that its disk or its database server works. "
                    "If the database is gone, create an empty one and run “pbem restore”."
                ),
            )
        case "stalled":
            return (
                words._("The server's background work has stalled, so reminders or mail wait."),
                words._("Restart the server. Its log may name the cause."),
            )
