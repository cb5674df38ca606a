"""Figures, their targets, and the table that shows them."""

import os
import platform
import re
import sqlite3
import statistics
from collections.abc import Iterable, Sequence
from importlib.metadata import version
from pathlib import Path

from msgspec import Struct


class Figure(Struct, frozen=True):
    name: str
    measured: str
    against: str = ""
    ratio: float | None = None
    target: str = ""
    met: bool | None = None


def at_least(limit: float, name: str, measured: str, against: str, ratio: float) -> Figure:
    return Figure(name, measured, against, ratio, f"at least {limit:g}×", ratio >= limit)


def at_most(limit: float, name: str, measured: str, against: str, ratio: float) -> Figure:
    return Figure(name, measured, against, ratio, f"at most {limit:g}×", ratio <= limit)


def slowdown(name: str, large: Sequence[float], small: Sequence[float]) -> Figure:
    ratio = statistics.median(large) / statistics.median(small)
    return at_most(1.5, name, timing(large), timing(small), ratio)


def p99(seconds: Sequence[float]) -> float:
    """By nearest rank, so of fewer than 100 samples it is the slowest."""
    return sorted(seconds)[len(seconds) * 99 // 100]


def milliseconds(seconds: float) -> str:
    return f"{seconds * 1000:,.{2 if seconds < 0.001 else 1 if seconds < 0.1 else 0}f} ms"


def timing(seconds: Sequence[float]) -> str:
    return f"{milliseconds(statistics.median(seconds))} (p99 {milliseconds(p99(seconds))})"


def rate(runs: Sequence[float]) -> str:
    return f"{statistics.median(runs):,.0f} a second ({min(runs):,.0f} to {max(runs):,.0f})"


HEADING = "| Figure | pbem | Against | Ratio | Target | Met |\n|---|---|---|---|---|---|"


def row(figure: Figure) -> str:
    ratio = "" if figure.ratio is None else f"{figure.ratio:.2f}×"
    met = {True: "yes", False: "**no**", None: ""}[figure.met]
    cells = (figure.name, figure.measured, figure.against, ratio, figure.target, met)
    return f"| {' | '.join(cells)} |"


def hardware() -> str:
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    memory = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES")
    return (
        f"{len(os.sched_getaffinity(0))} cores of {model[1] if model else platform.machine()}, "
        f"{memory / 2**30:.0f} GiB, Linux {platform.release()}"
    )


def versions(others: Iterable[str]) -> str:
    packages = (f"{name} {version(name)}" for name in ("pbem", "Flask", "eventsourcing"))
    python, sqlite = f"Python {platform.python_version()}", f"SQLite {sqlite3.sqlite_version}"
    return ", ".join((*packages, python, sqlite, *others))
