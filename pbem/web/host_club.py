"""The host's page for the club."""

import csv
from collections.abc import Iterable, Sequence
from io import StringIO
from itertools import zip_longest
from typing import Any

from flask import Response, request
from werkzeug.exceptions import RequestEntityTooLarge

from pbem.actions.actor import Actor
from pbem.actions.host.club import Imported, ImportMembers
from pbem.actions.host.league import StartSeason
from pbem.games.titles import DEFAULT_TITLE
from pbem.present.club import bad_rows_in_words, change_notes
from pbem.present.problems import problem_in_words
from pbem.present.words import words_in
from pbem.service.club import spreadsheet
from pbem.service.club.inviting import may_invite_strangers
from pbem.service.club.joining import join_code
from pbem.service.club.members import member_list
from pbem.service.club.overview import all_seasons, chat_of
from pbem.service.club.seasons import MAX_DAYS, MAX_ROUNDS, USUAL_MAIL_LIMIT, SeasonPlan
from pbem.service.inputs import whole_number
from pbem.service.problems import Problem, about
from pbem.store.games import Pace
from pbem.web.acting import action_from_form, done, is_ticked, reads, submit
from pbem.web.context import field, page, redirect_to, services, web_parts, words
from pbem.web.errors import answer
from pbem.web.forms.new_game import pace_from_form, size_from_form
from pbem.web.host import as_host, host_blueprint

blueprint = host_blueprint("host_club")

_COLUMNS_TO_PICK = 50


@blueprint.url_value_preprocessor
def _make_room_for_a_list(endpoint: str | None, _: dict[str, Any] | None) -> None:
    if endpoint == "host_club.import_list":
        # A form spells each byte of a list with up to three.
        request.max_content_length = request.max_form_memory_size = 4 * spreadsheet.MAX_BYTES


@blueprint.errorhandler(RequestEntityTooLarge)
def _list_is_too_large(error: RequestEntityTooLarge) -> Response:
    if request.endpoint != "host_club.import_list":
        return answer(error)
    return show(413, [problem_in_words(words(), spreadsheet.too_large())])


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
        mail_limit=USUAL_MAIL_LIMIT,
    )


@blueprint.post("/club/members")
def import_list() -> Response:
    """An upload is only shown. Its preview sends the cleaned rows back, and that imports them."""
    upload, is_picked = request.files.get("file"), "picked" in request.form
    data = upload.read() if upload else field("rows").encode()
    is_preview = upload is not None or is_picked
    columns = [field(f"column-{n}") for n in range(_COLUMNS_TO_PICK)] if is_picked else []
    try:
        rows = spreadsheet.read_members(data, columns)
        outcome = submit(as_host(), ImportMembers(tuple(rows), is_preview, is_ticked("everyone")))
    except spreadsheet.BadRows as error:
        return show(400, bad_rows_in_words(words(), error))
    except spreadsheet.NoHeading as error:
        return _pick_columns(error, columns)
    except Problem as problem:
        return show(400, [problem_in_words(words(), problem)])
    if not is_preview:
        return redirect_to(".show", done=ImportMembers.tag())
    assert isinstance(outcome, Imported)
    changes = [
        (each, words_in(each.language).own_name, change_notes(words(), each))
        for each in outcome.changes
    ]
    changes.sort(key=lambda each: not each[2])
    guests = [(each.guest.name, each.guest.email, each.guest.language) for each in rows]
    return page(
        "host/import", changes=changes, rows=_as_csv([("name", "email", "language"), *guests])
    )


def _as_csv(rows: Iterable[Sequence[str | None]]) -> str:
    csv.writer(file := StringIO()).writerows(rows)
    return file.getvalue()


def _pick_columns(error: spreadsheet.NoHeading, picked: list[str]) -> Response:
    """Empty rows go back too, so that a bad row is named by the number that the host sees."""
    cells = {number: row[:_COLUMNS_TO_PICK] for number, row in error.rows}
    numbers = range(1, max(cells) + 1) if max(cells) < 2 * spreadsheet.MAX_ROWS else cells
    sample = [row[:_COLUMNS_TO_PICK] for _, row in spreadsheet.from_first_address(error.rows)[:3]]
    columns = list(zip_longest(*sample, fillvalue=""))
    return page(
        "host/columns",
        400 if picked else 200,
        problem=problem_in_words(words(), error) if picked else "",
        columns=list(zip(columns, picked or spreadsheet.guess_columns(columns), strict=False)),
        rows=_as_csv(cells.get(number, ()) for number in numbers),
    )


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
    with about("mail_limit"):
        mail_limit = whole_number(field("mail_limit") or str(USUAL_MAIL_LIMIT), 1, 10**8)
    plan = SeasonPlan(
        name=field("name"),
        rounds=rounds,
        table_size=size_from_form(),
        vouched="start" in request.form,
        mail_limit=mail_limit,
        days=days,
        pace=pace_from_form(),
        title=field("title") or DEFAULT_TITLE,
    )
    return StartSeason(plan)
