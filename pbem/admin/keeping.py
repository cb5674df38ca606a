"""The host's tasks that examine, refill or give up the store."""

from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from pbem.admin.runtime import Runtime
from pbem.admin.tasks import Abandoned, Task
from pbem.backups.moving import move_out
from pbem.backups.phrase import WrongPhrase
from pbem.backups.recovering import Recovery
from pbem.backups.restoring import Restored, empty_store
from pbem.bootstrap import assemble
from pbem.service.copies import retirement_reason
from pbem.service.problems import require
from pbem.setup import autostart
from pbem.setup.checkup import examine
from pbem.setup.restoring import put_aside_if_damaged, restore_in_words
from pbem.store.archive import opened_archive

_DOCTORS_PATIENCE = 60


def run_doctor(runtime: Runtime, task: Task) -> None:
    task.say(task.words._("Trying the store, the links and the mail…"))
    for finding in examine(runtime.parts, _DOCTORS_PATIENCE):
        task.findings.append(finding)
    if all(each.verdict != "FIX" for each in task.findings):
        task.say(task.words._("All is well."))


def restore(runtime: Runtime, content: bytes | None, task: Task) -> None:
    """With no `content`, it takes the newest sound automatic backup."""
    words, has_lost_protections = task.words, False

    def attempt(file: Path | None, phrase: str) -> Restored:
        nonlocal has_lost_protections
        with runtime.paused() as settings:
            if damaged := put_aside_if_damaged(settings):
                task.say(words._("The damaged store is put aside as {file}", file=damaged.aside))
                has_lost_protections = damaged.has_unsaved_protections
            with closing(assemble(settings, may_have_vanished=True)) as parts:
                recovery = Recovery(parts.backups, lambda: phrase, overwrite=True)
                recovery.has_lost_protections = has_lost_protections
                return recovery.from_file(file) if file else recovery.from_newest()[0]

    with TemporaryDirectory() as folder:
        file = None if content is None else Path(folder, "backup")
        if file:
            file.write_bytes(content or b"")
            with opened_archive(file):  # a wrong file must not cost a damaged store its place
                pass
        try:
            restored = attempt(file, "")
        except WrongPhrase:  # no page is served during a restore, so the question comes between
            if not (phrase := task.ask_for_phrase(words._("The newest backup is in the mailbox."))):
                raise Abandoned from None
            restored = attempt(file, phrase)
    task.say(*restore_in_words(words, restored))
    if restored.has_real_players and not runtime.parts.settings.smtp_url:
        task.say(words._("All mail waits until you have connected the mail account."))


def move_away(runtime: Runtime, task: Task) -> None:
    """The file that `move_out` wants is not kept, as the page offers the automatic one."""
    backups = runtime.parts.backups
    with TemporaryDirectory() as folder:
        move_out(backups, None if backups.account else Path(folder, "backup"))
    autostart.turn_off(runtime.environment)
    with runtime.paused():
        pass


def start_afresh(runtime: Runtime, task: Task) -> None:
    with runtime.paused() as settings, closing(assemble(settings, may_have_vanished=True)) as parts:
        require(retirement_reason(parts.services))
        empty_store(parts.services)
