"""Health and Prometheus metrics."""

from collections.abc import Iterator
from typing import get_args

from flask import Blueprint, Response
from prometheus_client import CONTENT_TYPE_LATEST, CollectorRegistry, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from pbem.log.events import Via
from pbem.service import overview
from pbem.web.api import require_host
from pbem.web.errors import as_json
from pbem.web.site import club

blueprint = Blueprint("metrics", __name__)


@blueprint.get("/healthz")
def health() -> Response:
    club().store.recall("format")
    return as_json({"status": "ok"})


class _Figures(Collector):
    def collect(self) -> Iterator[Metric]:
        moves = CounterMetricFamily("pbem_moves", "Moves played in this process", labels=["via"])
        for via in get_args(Via):
            moves.add_metric([via], club().moves_played[via])
        yield moves
        post = overview.post(club())
        for name, meaning, value in (
            ("outbox_mails", "Mails that are owed", post.owed),
            ("outbox_age_seconds", "How long the oldest due mail has waited", post.oldest_wait),
            ("outbox_failures", "Mails that failed in the last 30 days", post.failed),
            ("sending_down", "1 while the mail server takes nothing", bool(post.trouble)),
            ("stopped_addresses", "Addresses that bounced or unsubscribed", len(post.blocked)),
            (
                "scheduler_lag_seconds",
                "Age of the oldest undone work",
                overview.scheduler_lag(club()),
            ),
        ):
            yield GaugeMetricFamily(f"pbem_{name}", meaning, value=value)


@blueprint.get("/metrics")
def metrics() -> Response:
    require_host()
    registry = CollectorRegistry()
    registry.register(_Figures())
    return Response(generate_latest(registry), content_type=CONTENT_TYPE_LATEST)
