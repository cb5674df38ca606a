"""A person's own settings."""

from contextlib import suppress

from msgspec.structs import replace

from pbem.service.inputs import clean_language, clean_timezone, in_range
from pbem.service.people.lookup import lock_person
from pbem.service.problems import Problem
from pbem.service.services import Services
from pbem.store.people import Preferences


def set_preferences(services: Services, person_id: str, wanted: Preferences) -> None:
    in_range(wanted.quiet_from, 0, 23)
    in_range(wanted.quiet_until, 0, 23)
    language = clean_language(wanted.language) if wanted.language else None
    timezone = clean_timezone(wanted.timezone) if wanted.timezone else None
    with lock_person(services, person_id) as person:
        person.preferences = replace(wanted, language=language, timezone=timezone, own_choice=True)
        services.store.outbox.reroute(person.id, services.now())


def suggest_timezone(services: Services, person_id: str, zone: str) -> None:
    """The browser's zone serves until there is a better one."""
    with suppress(Problem), lock_person(services, person_id) as person:
        if person.preferences.timezone is None:
            person.preferences = replace(person.preferences, timezone=clean_timezone(zone))
            services.store.outbox.reroute(person.id, services.now())
