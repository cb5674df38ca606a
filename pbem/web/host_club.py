"""The host's page for the club."""

import csv
from io import StringIO
from typing import Any

from flask import Response, request

from pbem.actions.actor import Actor
from pbem.actions.host.club import Imported, ImportMembers, StartSeason
from pbem.games.titles import DEFAULT_TITLE
from pbem.present.club import bad_rows_in_words
from pbem.service.club import spreadsheet
from pbem.service.club.inviting import may_invite_strangers
from pbem.service.club.joining import join_code
from pbem.service.club.members import member_list
from pbem.service.club.overview import all_seasons, chat_of
from pbem.service.club.seasons import MAX_DAYS, MAX_ROUNDS, SeasonPlan
from pbem.service.inputs import whole_number
from pbem.service.problems import about
from pbem.store.games import Pace
from pbem.web.acting import action_from_form, done, reads, submit
from pbem.web.club import standings_page
from pbem.web.context import field, page, redirect_to, services, web_parts, words
from pbem.web.forms.new_game import pace_from_form
from pbem.web.host import as_host, host_blueprint

blueprint = host_blueprint("host_club")


@blueprint.url_value_preprocessor
def _make_room_for_a_list(endpoint: str | None, _: dict[str, Any] | None) -> None:
    if endpoint == "host_club.import_list":
        request.max_content_length = request.max_form_memory_size = spreadsheet.MAX_BYTES


@blueprint.get("/club")
def show(status_code: int = 200, bad_rows: list[str] | None = None) -> Response:
    code = join_code(services())
    return page(
        "host/club",
        status_code,
        bad_rows=bad_rows,
        members=member_list(services()),
        seasons=all_seasons(services()),
        join_link=code and web_parts().links.join(code),
        may_invite=may_invite_strangers(services()),
        chat=chat_of(services()),
        pace=Pace(),
    )


@blueprint.post("/club/members")
def import_list() -> Response:
    """An upload is only shown. Its preview sends the cleaned rows back, and that imports them."""
    upload = request.files.get("file")
    try:
        rows = spreadsheet.read_members(upload.read() if upload else field("rows").encode())
        outcome = submit(as_host(), ImportMembers(tuple(rows), dry_run=upload is not None))
    except spreadsheet.BadRows as error:
        return show(400, bad_rows_in_words(words(), error))
    if upload is None:
        return redirect_to(".show", done=ImportMembers.tag())
    assert isinstance(outcome, Imported)
    file, changes = StringIO(), outcome.changes
    guests = [(each.guest.name, each.guest.email, each.guest.language) for each in changes]
    csv.writer(file).writerows([("name", "email", "language"), *guests])
    return page("host/import", changes=changes, rows=file.getvalue())


@blueprint.post("/club")
def act() -> Response:
    action = action_from_form(actor := as_host(), field("action"))
    return redirect_to(".show", done=done(action, submit(actor, action)))


@reads(StartSeason)
def _season(actor: Actor) -> StartSeason:
    with about("rounds"):
        rounds = whole_number(field("rounds"), 1, MAX_ROUNDS)
    with about("days"):
        days = whole_number(field("days"), 1, MAX_DAYS) if field("days").strip() else None
    size, vouched = whole_number(field("size"), 2, 4), "start" in request.form
    plan = SeasonPlan(
        name=field("name"),
        rounds=rounds,
        table_size=size,
        vouched=vouched,
        days=days,
        pace=pace_from_form(),
        title=field("title") or DEFAULT_TITLE,
    )
    return StartSeason(plan)


@blueprint.get("/club/standings")
def standings() -> Response:
    return standings_page("host/standings")
