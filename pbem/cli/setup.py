"""`pbem setup`: from a mail account to settings that are known to work."""

import logging
import os
import sys
from contextlib import closing
from dataclasses import dataclass, replace
from email.utils import parseaddr
from pathlib import Path
from typing import Any, TextIO

import click

from pbem.bootstrap import Parts, assemble
from pbem.cli.common import own_command, start_logging
from pbem.mail.doctor.probes import Prober
from pbem.mail.endpoint import Endpoint, parse_server
from pbem.mail.oauth import NoToken, OAuth
from pbem.mail.receiving.imap import MailboxTrouble, connected, fetching
from pbem.mail.sending.transport import Refused, ServerTrouble
from pbem.settings import BadSetting, config_path, load_settings, read_setting
from pbem.setup import autoconfig, autostart
from pbem.setup.providers import PROVIDERS, Provider, provider_of, provider_sending_at, user_name
from pbem.setup.settings_file import SettingsFile

_PASSWORD_TRIES = 3
_NOT_REACHED = "Check the server's name and port, and this machine's connection."


class _Failure(click.ClickException):
    def __init__(self, cause: object, advice: str) -> None:
        super().__init__(f"{cause}\n{advice}\nNo setting was changed.")


class _SignInFailure(_Failure):
    pass


@dataclass(frozen=True)
class _Account:
    address: str
    provider: Provider
    imap: Endpoint
    smtp: Endpoint


@dataclass
class _Interview:
    """An answer comes from its option, or else from the host, who is offered the last one."""

    options: dict[str, Any]
    file: SettingsFile

    def ask(self, option: str, question: str, default: str | None, read: Any = str) -> Any:
        def checked(text: str) -> Any:
            try:
                return read(text.strip())
            except (BadSetting, ValueError) as error:
                problem = error.problem if isinstance(error, BadSetting) else error
                raise click.BadParameter(str(problem), param_hint=f"--{option}") from None

        given = self.options[option.replace("-", "_")]
        if given is None and not self.options["yes"]:
            return click.prompt(question, default, value_proc=checked, show_default=bool(default))
        if (answer := default if given is None else given) is None:
            raise click.UsageError(f"with --yes, give --{option} too")
        return checked(answer)

    def agrees(self, question: str, default: bool) -> bool:
        return default if self.options["yes"] else click.confirm(question, default)

    def kept(self, name: str) -> Any:
        try:
            return read_setting(name, self.file.values[name])
        except (KeyError, BadSetting):  # setup is also the way to mend a wrong one
            return None

    def account(self) -> _Account:
        last = parseaddr(self.file.values.get("mail_from", ""))[1] or None
        address = self.ask("address", "The address that the games write from", last, _address)
        imap, smtp = self.kept("inbound_url"), self.kept("smtp_url")
        provider = PROVIDERS.get(self.options["provider"])
        if address == last and smtp and imap and imap.is_imap and not provider:
            imap, smtp = self._given("imap", imap), self._given("smtp", smtp)
            if not self.agrees(f"Keep the servers {imap.server} and {smtp.server}?", True):
                imap, smtp = self._servers(address, Provider(address), use=False)
        else:
            imap, smtp = self._servers(address, *self._find(address.rpartition("@")[2], provider))
        if user := self.options["user"]:
            imap, smtp = replace(imap, user=user), replace(smtp, user=user)
        provider = provider or provider_sending_at(smtp.host) or Provider(smtp.host)
        return _Account(address, provider, imap, smtp)

    def _given(self, protocol: str, kept: Endpoint) -> Endpoint:
        if self.options[protocol] is None:
            return kept
        server: Endpoint = self.ask(protocol, "", None, lambda text: parse_server(text, protocol))
        return replace(server, user=server.user or kept.user, password=kept.password)

    def _find(self, domain: str, named: Provider | None) -> tuple[Provider, bool]:
        """The provider, and whether to use its servers without asking for each."""
        if known := named or provider_of(domain):
            return known, True
        if self.options["imap"] and self.options["smtp"]:
            return Provider(domain), False
        click.echo(f"Looking for the servers of {domain}…")
        if found := autoconfig.look_up(domain):
            click.echo(f"Found {found.imap} and {found.smtp}")
            return found, self.agrees("May these two be given the password?", True)
        click.echo("None were found. Your provider's help names them.")
        return Provider(domain), False

    def _servers(self, address: str, provider: Provider, use: bool) -> tuple[Endpoint, Endpoint]:
        def server(protocol: str, known: str, user: str) -> Endpoint:
            question = f"The {protocol.upper()} server, as name or name:port"
            found: Endpoint = (
                parse_server(known, protocol)
                if use and not self.options[protocol]
                else self.ask(protocol, question, None, lambda text: parse_server(text, protocol))
            )
            return replace(found, user=found.user or user_name(user, address))

        return (
            server("imap", provider.imap, provider.imap_user),
            server("smtp", provider.smtp, provider.smtp_user),
        )

    def password(self, account: _Account) -> str:
        source: TextIO | None = self.options["password_file"]
        kept = account.imap.password
        if source:
            password = source.readline().rstrip("\r\n")
        elif self.options["yes"]:
            password = kept
        else:
            question = "Its password" + (" (Enter keeps the last one)" if kept else "")
            password = click.prompt(question, kept or None, hide_input=True, show_default=False)
        if not password:
            raise click.UsageError("no password was given; see --password-file")
        return password

    def oauth(self, account: _Account) -> dict[str, str | None]:
        same = self.kept("smtp_url") == account.smtp
        client_id = self.kept("oauth_client_id") if same else None
        if not (account.provider.oauth or client_id or self.options["client_id"]):
            return {"oauth_client_id": None, "oauth_authority": None}
        return {
            "oauth_client_id": self.ask("client-id", "Your app's client ID", client_id),
            "oauth_authority": self.options["authority"] or self.kept("oauth_authority"),
        }

    def games_only(self, account: _Account) -> bool:
        """What was said of one account does not carry over to another."""
        if self.options["games_only"] is not None:
            return bool(self.options["games_only"])
        last = self.kept("mail_from")
        was_said = last and last.addr_spec == account.address and self.kept("games_only")
        question = "Is this account for the games alone, so that all its new mail may be read?"
        return self.agrees(question, bool(was_said))

    def base_url(self) -> str | None:
        last = self.kept("base_url")
        question = "Can your friends reach this machine at a public web address?"
        if self.options["base_url"] or (
            not self.options["mail_only"] and self.agrees(question, bool(last))
        ):
            example = "That address, such as https://games.example.org"
            return str(self.ask("base-url", example, last, lambda t: read_setting("base_url", t)))
        return None


def _address(text: str) -> str:
    return str(read_setting("mail_from", text).addr_spec)


def _host_email(text: str) -> str:
    return str(read_setting("host_email", text))


@click.command()
@click.option("--address", help="The mail account that the games write from.")
@click.option(
    "--password-file",
    type=click.File(encoding="utf-8-sig"),
    help="Read the password from this file's first line; - is standard input.",
)
@click.option("--provider", type=click.Choice(list(PROVIDERS)), help="For a domain of your own.")
@click.option("--imap", metavar="SERVER", help="NAME[:PORT], or a URL without the password.")
@click.option("--smtp", metavar="SERVER", help="Likewise.")
@click.option("--user", help="The name to sign in with, if it is not the address.")
@click.option("--client-id", help="Sign in by OAuth, through this app of yours at Microsoft.")
@click.option("--authority", metavar="URL", help="Where to sign in, for an app of one tenant.")
@click.option("--host-email", metavar="ADDRESS", help="Where you are told of trouble.")
@click.option("--base-url", metavar="URL", help="This server's public address.")
@click.option("--mail-only", is_flag=True, help="There is no public address.")
@click.option(
    "--games-only/--no-games-only",
    default=None,
    help="The account holds no mail of your own, so all of it may be read.",
)
@click.option("--service/--no-service", default=None, help="Start now, and after each restart.")
@click.option(
    "--wait",
    metavar="SECONDS",
    type=click.FloatRange(0, min_open=True),
    default=90,
    show_default=True,
    help="How long the trial mail may take.",
)
@click.option("--yes", is_flag=True, help="Ask nothing: take the options and the last answers.")
def setup(**options: Any) -> None:
    """Connect a mail account, try it, and save the settings."""
    start_logging(logging.ERROR)
    if options["base_url"] and options["mail_only"]:
        raise click.UsageError("give --base-url or --mail-only, not both")
    file = SettingsFile(config_path(os.environ))
    interview = _Interview(options, file)
    account = interview.account()
    changes = _working_account(interview, account)
    told = interview.kept("host_email") or account.address
    question = "Where should you be told of trouble?"
    changes["host_email"] = interview.ask("host-email", question, told, _host_email)
    changes["base_url"] = base_url = interview.base_url()
    changes["mail_only"] = base_url is None
    changes["games_only"] = interview.games_only(account)
    file.save(changes)
    click.echo(f"Saved in {file.path}")
    if base_url is None:
        click.echo("Your friends will play by mail alone.")
    for variable in sorted(map(_variable, changes)):
        if os.environ.get(variable):
            click.echo(f"{variable} is set, and overrides the file. Unset it.")
    _start(interview, file.path)


def _variable(setting: str) -> str:
    return f"PBEM_{setting.upper()}"


def _working_account(interview: _Interview, account: _Account) -> dict[str, Any]:
    """Its settings, once they are seen to work."""
    if account.provider.domains or account.provider.oauth:
        click.echo(account.provider.advice)
    oauth, options = interview.oauth(account), interview.options
    last_sender = interview.kept("mail_from")
    is_same = last_sender and last_sender.addr_spec == account.address
    is_typed = not (oauth["oauth_client_id"] or options["password_file"] or options["yes"])
    tries_left = _PASSWORD_TRIES if is_typed else 1
    while True:
        password = "" if oauth["oauth_client_id"] else interview.password(account)
        changes: dict[str, Any] = {
            "mail_from": interview.file.values["mail_from"] if is_same else account.address,
            "smtp_url": replace(account.smtp, password=password).url,
            "inbound_url": replace(account.imap, password=password).url,
            **oauth,
        }
        try:
            return changes | {"plus_addresses": _try(interview, account, changes)}
        except _SignInFailure as failure:
            if not (tries_left := tries_left - 1):
                raise
            failure.show()


def _try(interview: _Interview, account: _Account, changes: dict[str, Any]) -> bool:
    """Returns whether plus addresses work."""
    trial = changes | {"plus_addresses": False, "mail_only": True}
    trial |= dict.fromkeys(("base_url", "host_email"))  # these are asked for later
    overriding = set(map(_variable, trial))
    environment = {name: text for name, text in os.environ.items() if name not in overriding}
    with interview.file.draft(trial) as draft:
        settings = load_settings(environment | {"PBEM_CONFIG": str(draft)})
    with closing(assemble(settings)) as parts:
        mailbox = parts.settings.inbound_url
        assert mailbox
        _sign_in(parts, mailbox, account.provider)
        return _round_trip(parts, mailbox, interview.options["wait"])


def _sign_in(parts: Parts, mailbox: Endpoint, provider: Provider) -> None:
    try:
        if mailbox.oauth:
            _get_token(mailbox.oauth, mailbox)
        click.echo(f"Signing in to read mail, at {mailbox.host}…")
        with connected(mailbox):
            click.echo("Signing in to send mail…")
        with parts.postman.transport.session():
            pass
    except NoToken as error:
        raise _Failure(error, provider.advice) from None
    except (MailboxTrouble, ServerTrouble) as trouble:
        if trouble.login_refused:
            raise _SignInFailure(trouble, provider.advice) from None
        raise _Failure(trouble, _NOT_REACHED) from None


def _get_token(oauth: OAuth, mailbox: Endpoint) -> None:
    """A sign-in that is kept will do only if it opens this mailbox."""
    try:
        with connected(mailbox):
            pass
    except MailboxTrouble:
        oauth.sign_in(
            lambda page, code: click.echo(
                f"Open {page} and enter the code {code}, then sign in as {mailbox.user}. Waiting…"
            )
        )


def _round_trip(parts: Parts, mailbox: Endpoint, wait: float) -> bool:
    click.echo("Sending the account a mail, and waiting for it", nl=False)
    prober = Prober(parts.receiver, parts.postman.transport, parts.dkim)
    try:
        with fetching(mailbox, parts.receiver):
            arrival = prober.round_trip(wait, True, lambda: click.echo(".", nl=False))
    except (Refused, ServerTrouble) as error:
        raise _Failure(error, "Check that the address is this account's own.") from None
    finally:
        click.echo()
    if arrival == "lost":
        raise _Failure(
            f"The mail did not arrive within {wait:g} seconds.",
            "See whether a filter has moved or forwarded it, or try a longer --wait.",
        )
    works = arrival == "with-token"
    click.echo(
        f"It arrived. Plus addresses {'work' if works else 'do not work, so none are used'}."
    )
    return works


def _start(interview: _Interview, config: Path) -> None:
    wanted = interview.options["service"]
    if wanted is None and autostart.is_possible():
        wanted = interview.agrees("Start the server now, and after each restart?", False)
    if not wanted:
        click.echo(f"Start the server, or restart it, with `make run` or `{own_command()} serve`.")
        return
    environment = {
        name: text
        for name, text in os.environ.items()
        if name.startswith("PBEM_") or name == "SSL_CERT_FILE"
    } | {"PBEM_CONFIG": str(config)}
    settings = load_settings(environment)
    try:
        notes = autostart.install(environment | {"PBEM_DATA_DIR": str(settings.data_dir.resolve())})
    except autostart.NotInstalled as error:
        raise click.ClickException(
            f"The settings are saved, but the service is not installed: {error}\n"
            f"Start the server yourself, with `{own_command()} serve`."
        ) from None
    click.echo(f"The service is started. {notes}")
    if sys.stdout.isatty():
        with closing(assemble(settings)) as parts:
            click.echo(f"\nOpen the host's page to start a game:\n\n    {parts.links.host()}\n")


COMMANDS = (setup,)
