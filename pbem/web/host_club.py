"""The host's page for the club."""

import csv
from io import StringIO
from typing import Any

from flask import Response, abort, request

from pbem.present.club import bad_rows_in_words
from pbem.service.club import spreadsheet
from pbem.service.club.announcing import CHAT_TROUBLE, CHAT_TURNS, CHAT_URL, set_chat
from pbem.service.club.contacts import require_member
from pbem.service.club.joining import join_code, set_joining
from pbem.service.club.members import import_members, member_list, remove_member
from pbem.service.club.own_games import allow_inviting, may_invite_strangers
from pbem.service.club.seasons import MAX_DAYS, MAX_ROUNDS, SeasonPlan, start_season
from pbem.service.inputs import whole_number
from pbem.store.games import Pace
from pbem.web.club import standings_page
from pbem.web.context import field, page, redirect_to, services, web_parts, words
from pbem.web.forms.asking import ask_first
from pbem.web.forms.new_game import pace_from_form
from pbem.web.forms.state import about
from pbem.web.host import host_blueprint

blueprint = host_blueprint("host_club")


@blueprint.url_value_preprocessor
def _make_room_for_a_list(endpoint: str | None, _: dict[str, Any] | None) -> None:
    if endpoint == "host_club.import_list":
        request.max_content_length = request.max_form_memory_size = spreadsheet.MAX_BYTES


@blueprint.get("/club")
def show(status_code: int = 200, bad_rows: list[str] | None = None) -> Response:
    store, code = services().store, join_code(services())
    return page(
        "host/club",
        status_code,
        bad_rows=bad_rows,
        members=member_list(services()),
        seasons=store.seasons.newest_first(),
        join_link=code and web_parts().links.join(code),
        may_invite=may_invite_strangers(services()),
        chat={key: store.meta.value(key) for key in (CHAT_URL, CHAT_TURNS, CHAT_TROUBLE)},
        pace=Pace(),
    )


@blueprint.post("/club/members")
def import_list() -> Response:
    """An upload is only shown. Its preview sends the cleaned rows back, and that imports them."""
    upload = request.files.get("file")
    try:
        rows = spreadsheet.read_members(upload.read() if upload else field("rows").encode())
        changes = import_members(services(), rows, dry_run=upload is not None)
    except spreadsheet.BadRows as error:
        return show(400, bad_rows_in_words(words(), error))
    if upload is None:
        return redirect_to(".show", done="imported")
    file = StringIO()
    guests = [(each.guest.name, each.guest.email, each.guest.language) for each in changes]
    csv.writer(file).writerows([("name", "email", "language"), *guests])
    return page("host/import", changes=changes, rows=file.getvalue())


@blueprint.post("/club")
def act() -> Response:
    match action := field("action"):
        case "season":
            start_season(services(), _season_plan())
        case "joining":
            set_joining(services(), field("wanted") == "yes")
        case "inviting":
            allow_inviting(services(), field("wanted") == "yes")
        case "chat":
            with about("url"):
                set_chat(services(), field("url"), "turns" in request.form)
        case "remove":
            member = require_member(services(), field("member"))
            ask_first(
                words()._("Take {name} out of the club?", name=member.name), yes=words()._("Remove")
            )
            remove_member(services(), member.id)
        case _:
            abort(400)
    return redirect_to(".show", done=action)


def _season_plan() -> SeasonPlan:
    with about("rounds"):
        rounds = whole_number(field("rounds"), 1, MAX_ROUNDS)
    with about("days"):
        days = whole_number(field("days"), 1, MAX_DAYS) if field("days").strip() else None
    size, vouched = whole_number(field("size"), 2, 4), "start" in request.form
    return SeasonPlan(
        name=field("name"),
        rounds=rounds,
        table_size=size,
        vouched=vouched,
        days=days,
        pace=pace_from_form(),
    )


@blueprint.get("/club/standings")
def standings() -> Response:
    return standings_page("host/standings")
