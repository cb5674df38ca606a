"""Having the system run `pbem serve` for this user, also after a restart."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from pbem.settings import PATH_SETTINGS, config_path, find_settings, variable_of
from pbem.setup.presence import ServiceMark
from pbem.setup.systems import Launchd, manager
from pbem.translator import Translator

PATIENCE = 120  # seconds, as a Raspberry Pi or a busy laptop is slow to start


class NotStarted(Exception):
    """The message says what to do, in the host's language."""


def is_possible() -> bool:
    return manager() is not None


def is_on() -> bool:
    return bool((system := manager()) and system.file.exists())


def turn_on(
    words: Translator,
    environment: Mapping[str, str],
    options: Sequence[str] = (),
    is_running: bool = False,
) -> list[str]:
    """This returns what the host should know, once the service has answered.

    `options` are those of `pbem serve`. `is_running` says that the caller is the service itself.
    """
    by_hand = words._("Until then, start the server yourself after each restart.")
    if not (system := manager()):
        raise NotStarted(
            words._("This system has neither systemd nor launchd to start the server.")
        )
    mark = ServiceMark(find_settings(environment).data_dir)
    try:
        system.install(["serve", "--service", *options], _for_service(environment))
        if not is_running:
            mark.remove()
            system.start()
    except OSError as error:
        system.remove()
        refused = words._("The system does not take the service. Its answer may say what to mend.")
        raise NotStarted(f"{refused} {by_hand} ({error})") from None
    if not (is_running or mark.appears_within(PATIENCE)):
        system.stop()
        system.remove()
        advice = [words._("The service has not answered, so it is turned off again.")]
        if isinstance(system, Launchd):
            advice.append(
                words._(
                    "macOS may keep it out of Downloads, Documents and Desktop. Move pbem's folder "
                    "into your home folder, start it there, and try again."
                )
            )
        raise NotStarted(" ".join([*advice, *system.notes(words)]))
    return system.notes(words)


def _for_service(environment: Mapping[str, str]) -> dict[str, str]:
    """The service starts in another folder, so every path is given whole."""
    settings = find_settings(environment)
    own = {name: text for name, text in environment.items() if name.startswith("PBEM_")}
    own.pop("PBEM_CONFIG", None)
    paths = {"PBEM_DATA_DIR": settings.data_dir}
    for name in PATH_SETTINGS:
        if own.get(variable_of(name)) and (path := getattr(settings, name)):
            paths[variable_of(name)] = path
    if (config := config_path(environment)).exists():
        paths["PBEM_CONFIG"] = config
    if certificates := environment.get("SSL_CERT_FILE"):
        paths["SSL_CERT_FILE"] = Path(certificates)
    return own | {name: str(path.absolute()) for name, path in paths.items()}


def turn_off(environment: Mapping[str, str]) -> None:
    """A server that is running goes on, and a service that only stands by ends."""
    if system := manager():
        system.remove()
    ServiceMark(find_settings(environment).data_dir).remove()
