"""Measure pbem's speed, beside boardgame.io's and release 1.1's, and print a Markdown table.

It needs Linux, git, Node.js with npm, and PostgreSQL. Stores go in the temporary folder, so set
TMPDIR to a folder on a real disk if that one is in memory.
"""

import shutil
import subprocess
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from benchmarks.speed import (
    costs,
    growth,
    long_jobs,
    mail,
    memory,
    neighbours,
    pages,
    report,
    reviews,
    throughput,
    weight,
)
from benchmarks.speed.bench import POSTGRESQL, SQLITE, Bench
from benchmarks.speed.node import PACKAGES
from tests.support.postgres import find_postgres

_BOTH = (SQLITE, POSTGRESQL)
_MEASUREMENTS = {
    "weight": weight.measure,
    "turns": mail.whole_turns,
    "pig": throughput.of_pig,
    "cathedral": throughput.of_cathedral,
    "review": reviews.measure,
    "neighbours": neighbours.measure,
    "memory": memory.measure,
    "mail": mail.measure,
    "sign-in": mail.sign_in,
    "long-jobs": long_jobs.measure,
    "many-games": growth.many_games,
    "long-game": growth.long_game,
    "history": pages.history,
    "club": pages.club,
    "storage": costs.storage,
}


@click.command(help=__doc__)
@click.option("--only", multiple=True, type=click.Choice(list(_MEASUREMENTS)), help="Repeatable.")
@click.option(
    "--database",
    type=click.Choice(_BOTH, case_sensitive=False),
    help="Measure all on this one. Otherwise Pig uses both, and the rest SQLite.",
)
@click.option("--runs", type=click.IntRange(min=1), default=5, show_default=True)
@click.option(
    "--size",
    type=click.FloatRange(min=0.02),
    default=1.0,
    show_default=True,
    help="Scales the numbers of games and samples; 0.1 gives a quick look.",
)
def main(only: tuple[str, ...], database: str | None, runs: int, size: float) -> None:
    versions, began = _versions(with_postgres=database != SQLITE), time.monotonic()
    click.echo(report.HEADING)
    with TemporaryDirectory() as folder, Bench(Path(folder), runs, size) as bench:
        for name in only or _MEASUREMENTS:
            usual = _BOTH if name == "pig" else [SQLITE]
            for each in [database] if database else usual:
                for figure in _MEASUREMENTS[name](bench, each):
                    click.echo(report.row(figure))
    click.echo(f"\nRates are medians of {runs} runs. docs/performance.md has the method.\n")
    click.echo(f"Hardware, shared by servers, databases and clients: {report.hardware()}.\n")
    click.echo(f"Versions: {versions}.\n")
    click.echo(f"The benchmark took {time.monotonic() - began:.0f} s.")


def _versions(with_postgres: bool) -> str:
    if not (shutil.which("node") and shutil.which("npm")):
        raise click.ClickException("install Node.js and npm")
    others = [f"Node.js {_version_of('node')}", *map(" ".join, PACKAGES.items())]
    if with_postgres:
        if not (folder := find_postgres()):
            raise click.ClickException("install PostgreSQL, or pass --database sqlite")
        others.insert(0, f"PostgreSQL {_version_of(folder / 'postgres').split()[2]}")
    return report.versions(others)


def _version_of(program: str | Path) -> str:
    return subprocess.check_output([program, "--version"], text=True).strip().removeprefix("v")


if __name__ == "__main__":
    main()
