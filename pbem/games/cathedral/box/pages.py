"""The host's pages for typing in their own box."""

from itertools import groupby
from typing import Any

from flask import Response, abort, request

from pbem.games.cathedral.art.svg import icon_sheet
from pbem.games.cathedral.box import view as box
from pbem.games.cathedral.box.editing import Draft, as_toml, base_set, own_box, save_item, use_box
from pbem.games.cathedral.box.items import Item
from pbem.games.cathedral.narrator import narrator
from pbem.games.titles import default_title
from pbem.web.context import field, redirect_to, services, title_page, words
from pbem.web.host import host_blueprint

blueprint = host_blueprint("box")


@blueprint.get("/box")
def show() -> Response:
    draft, components = Draft(services()), base_set(services())
    voice = narrator(words())
    mistakes, warnings = box.remarks_on(voice, draft)
    in_use = own_box(services().store.meta.value) or components

    def entry(item: Item) -> tuple[Item, dict[str, Any], bool]:
        is_done = draft.is_typed(item) and all(about != item for about, _ in mistakes)
        return item, box.look_of(voice, components, item, draft.reading(item).data), is_done

    return title_page(
        default_title(),
        "box",
        box=box,
        icons=icon_sheet(),
        mistakes=mistakes,
        warnings=warnings,
        groups=[
            (group, list(map(entry, items)))
            for group, items in groupby(draft.items, lambda item: item.group)
        ],
        is_in_use=in_use is not components,
        is_current=in_use == draft.check()[0],
    )


@blueprint.post("/box")
def use() -> Response:
    use_box(services(), field("wanted") == "yes")
    return redirect_to(".show", done="used" if field("wanted") == "yes" else "saved")


@blueprint.get("/box/components.toml")
def download() -> Response:
    response = Response(as_toml(Draft(services()).playable()), mimetype="application/toml")
    response.headers.set("Content-Disposition", "attachment", filename="components.toml")
    return response


def _item(draft: Draft, name: str) -> Item:
    return next((each for each in draft.items if each.key == name), None) or abort(404)


def _remarks(draft: Draft, shown: Item) -> list[list[str]]:
    both = box.remarks_on(narrator(words()), draft)
    return [[text for about, text in each if about == shown] for each in both]


@blueprint.get("/box/<name>")
def item(name: str) -> Response:
    draft = Draft(services())
    shown = _item(draft, name)
    mistakes, warnings = _remarks(draft, shown)
    return title_page(
        default_title(),
        "box_item",
        box=box,
        icons=icon_sheet(),
        item=shown,
        texts=draft.texts(shown),
        look=box.look_of(narrator(words()), base_set(services()), shown, draft.reading(shown).data),
        sets=[
            (h, list(f))
            for h, f in groupby(shown.fields, lambda e: box.field_heading(narrator(words()), e))
        ],
        mistakes=mistakes,
        warnings=warnings,
    )


@blueprint.post("/box/<name>")
def save(name: str) -> Response:
    """Whatever was typed is kept. A mistake stops the way on, and a warning does so once."""
    before = Draft(services())
    _, seen = _remarks(before, saved := _item(before, name))
    save_item(services(), saved, request.form)
    mistakes, warnings = _remarks(draft := Draft(services()), saved)
    if mistakes or set(warnings) - set(seen) or "next" not in request.form:
        return redirect_to(".item", name=name, done="saved")
    later = draft.items[draft.items.index(saved) + 1 :]
    return redirect_to(".item", name=later[0].key) if later else redirect_to(".show", done="saved")
