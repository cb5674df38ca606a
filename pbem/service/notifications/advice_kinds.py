"""The mails about planned moves and hints."""

from pbem.service.notifications.game_kinds import TurnMail
from pbem.service.notifications.kind import Dispatch, MailKind, Timing
from pbem.store.seats import PlannedMove


class PlanFailedMail(TurnMail, frozen=True, kw_only=True, tag="PlanFailed"):
    plan: PlannedMove


class PlanPlayedMail(MailKind, frozen=True, tag="PlanPlayed"):
    seq: int
    timing = Timing.AS_PREFERRED

    def is_wanted(self, mail: Dispatch) -> bool:
        return mail.seat.status == "seated" and bool(
            mail.person and mail.person.preferences.receipts
        )


class HintMail(MailKind, frozen=True, tag="Hint"):
    move: str
    timing = Timing.AT_ONCE

    def is_wanted(self, mail: Dispatch) -> bool:
        return mail.prompt is not None
