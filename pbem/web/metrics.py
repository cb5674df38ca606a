"""Health and Prometheus metrics."""

from collections.abc import Iterator
from typing import get_args

from flask import Blueprint, Response
from prometheus_client import CONTENT_TYPE_LATEST, CollectorRegistry, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from pbem.log.events import Via
from pbem.present.health import trouble_in_words
from pbem.present.words import words_in
from pbem.service import overview
from pbem.service.copies import retirement_reason
from pbem.service.health import current_trouble
from pbem.store.retirement import Retired
from pbem.web.api import require_host
from pbem.web.context import services
from pbem.web.errors import api_error, as_json

blueprint = Blueprint("metrics", __name__)


@blueprint.get("/healthz")
def health() -> Response:
    """Anyone may ask, so the answer names the kind of trouble and the next step, and no more."""
    if trouble := current_trouble(services()):
        message = " ".join(trouble_in_words(words_in("en"), trouble))
        response = api_error(503, "unavailable", message, trouble=trouble)
        response.headers["Retry-After"] = "5"
        return response
    if reason := retirement_reason(services()):
        return api_error(503, "unavailable", str(Retired(reason)))
    return as_json({"status": "ok"})


class _Figures(Collector):
    def collect(self) -> Iterator[Metric]:
        moves = CounterMetricFamily("pbem_moves", "Moves played in this process", labels=["via"])
        for via in get_args(Via):
            moves.add_metric([via], services().moves_played[via])
        yield moves
        mail_report = overview.mail_report(services())
        for name, meaning, value in (
            ("outbox_mails", "Mails that are queued", mail_report.queued),
            (
                "outbox_age_seconds",
                "How long the oldest due mail has waited",
                mail_report.oldest_wait,
            ),
            ("outbox_failures", "Mails that failed in the last 30 days", mail_report.failed),
            ("sending_down", "1 while the mail server takes nothing", bool(mail_report.trouble)),
            ("receiving_down", "1 while IMAP cannot be read", bool(mail_report.mailbox_trouble)),
            (
                "stopped_addresses",
                "Addresses that bounced or unsubscribed",
                len(mail_report.blocked),
            ),
            (
                "scheduler_lag_seconds",
                "Age of the oldest undone work",
                overview.scheduler_lag(services()),
            ),
        ):
            yield GaugeMetricFamily(f"pbem_{name}", meaning, value=value)


@blueprint.get("/metrics")
def metrics() -> Response:
    require_host()
    registry = CollectorRegistry()
    registry.register(_Figures())
    return Response(generate_latest(registry), content_type=CONTENT_TYPE_LATEST)
