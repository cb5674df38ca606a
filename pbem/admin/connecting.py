"""Connecting a mail account from the host's page. The steps are those of `pbem setup`."""

from contextlib import closing, suppress
from dataclasses import dataclass, field

from pbem.actions.actor import Actor, Proof
from pbem.actions.host.games import MailAgain
from pbem.actions.performing import perform
from pbem.admin.runtime import Runtime
from pbem.admin.tasks import Task
from pbem.backups.mailbox_copy import MailboxCopy
from pbem.backups.phrase import WrongPhrase
from pbem.bootstrap import assemble
from pbem.service.games.trial import close_trial_games
from pbem.service.problems import Problem
from pbem.settings import Settings, config_path
from pbem.setup.account import Account
from pbem.setup.restoring import restore_in_words, wrong_phrase
from pbem.setup.settings_file import SettingsFile
from pbem.setup.trial import WAIT_SECONDS, AccountTrial
from pbem.store.application import DamagedGame


@dataclass(frozen=True)
class Connection:
    runtime: Runtime
    account: Account
    password: str = field(repr=False)
    client_id: str | None
    host_email: str | None
    base_url: str | None
    games_only: bool
    ends_trial_games: bool

    def run(self, task: Task) -> None:
        runtime, account = self.runtime, self.account
        file = SettingsFile(config_path(runtime.environment))
        changes = account.settings(file, self.password, self.client_id, None)
        changes["games_only"] = self.games_only
        trial = AccountTrial.of(file, account, changes, runtime.environment, task.words)
        trial.sign_in(task.say)
        copy = trial.backup_to_offer(despite_trial_games=runtime.parts.web.mail_is_local)
        is_restored = copy is not None and self._offer(task, trial, copy)
        changes = trial.with_carried_settings(file, changes)
        try:
            changes["plus_addresses"] = trial.round_trip(WAIT_SECONDS, task.say)
        except Exception:
            with runtime.paused():  # or the store would go on waiting for this mailbox
                raise
        changes["host_email"] = self.host_email or changes.get("host_email") or account.address
        changes["base_url"] = self.base_url or changes.get("base_url")
        changes["mail_only"] = not changes["base_url"]
        with runtime.paused() as before:
            if not is_restored:
                self._leave(before)
            file.save(changes)
            trial.finish()
        task.say(task.words._("The account is connected, and in use from now on."))

    def _leave(self, before: Settings) -> None:
        """Replies to the old address will not be read, so open turns go out from the new one."""
        with closing(assemble(before)) as parts:
            if self.ends_trial_games:
                close_trial_games(parts.services)
            if before.mail_from.addr_spec != self.account.address:
                for game in parts.services.store.games.running():
                    with suppress(Problem, DamagedGame):
                        perform(Actor(parts.services, Proof.HOST, game=game), MailAgain())

    def _offer(self, task: Task, trial: AccountTrial, copy: MailboxCopy) -> bool:
        """This returns whether the games are restored."""
        words = task.words
        taken = words.moment(copy.name.taken, trial.settings.timezone)
        question = words._("This mailbox holds a backup of your games, of {time}.", time=taken)
        while phrase := task.ask_for_phrase(question):
            try:
                with self.runtime.paused():
                    restored = trial.restore(copy, lambda: phrase)
            except WrongPhrase:
                question = wrong_phrase(words)
            else:
                task.say(*restore_in_words(words, restored))
                return True
        return False
