"""An organiser runs a season of two rounds from a phone."""

from collections import Counter

from playwright.sync_api import expect

from pbem.audit.verify import verify
from pbem.log.events import SeatChanged
from pbem.service.club.members import enrol
from pbem.service.club.ratings import rebuild_standings
from tests.support.harness import guest
from tests.support.league import NAMES, names_at, pass_days, play_out, play_until_mover_leads
from tests.support.pressing import Person


def counted_afresh(site, season, staller):
    """Points from each verified log, or else from the table's latest ruling."""
    points = Counter(dict.fromkeys(NAMES[:6], 0))
    for row in site.store.games.of_season(season):
        table = site.table(row.id)
        people = {seat.colour: seat for seat in table.all_seats if seat.person}
        if rulings := site.store.rulings.of_game(row.id):
            ranks = {table.seat(seat).name: rank for seat, rank in rulings[-1].ranks.items()}
        else:
            report = verify(table.log())
            aggregate, events = report.aggregate, [each.event for each in report.entries]
            gone = {each.player for each in events if isinstance(each, SeatChanged)}
            scores, winners = aggregate.standing.scores, aggregate.standing.winners
            merit = {
                seat.name: (colour in winners, scores[colour])
                for colour, seat in people.items()
                if colour not in gone and (row.id, seat.name) != staller
            }
            ranks = {name: 1 + sum(e > own for e in merit.values()) for name, own in merit.items()}
        points.update({name: 4 - rank for name, rank in ranks.items() if rank < len(people)})
    return dict(points)


def shown(page):
    """Each line of the standings: its place, name and points."""
    rows = page.locator("table.standings tbody tr").all_inner_texts()
    return [(int(c[0].rstrip(".")), c[1], int(c[4])) for c in map(str.split, rows)]


def test_two_rounds_with_a_silent_member_a_stalled_table_a_tie_and_a_correction(browser, line):
    site, organiser = line.site, Person(browser)
    page = organiser.page

    def press(name, role="button"):
        with page.expect_navigation():
            organiser.press(page.get_by_role(role, name=name, exact=True).first)

    def open_table(game):
        link = page.locator(f"a[href$='/{game}']")
        with page.expect_navigation():
            organiser.press(link)

    for name in NAMES[:6]:
        enrol(site.services, guest(name))
    page.goto(site.parts.links.host() + "/club")
    page.get_by_label("The season's name").fill("Spring")
    page.get_by_label("Rounds", exact=True).fill("2")
    page.get_by_label("Players at a table").select_option("3")
    page.get_by_label("Days for a round").fill("8")
    organiser.press(page.get_by_text("Start each round at once"))
    press("Start a season")
    (season,) = site.store.seasons.ids("TRUE")
    waiting, stalled = (row.id for row in site.store.games.running_in(season))
    silent, staller = names_at(site, waiting)[0], play_until_mover_leads(site, stalled)
    site.mail()

    press("Spring", "link")
    expect(page.get_by_text(f"{silent} must make a first move")).to_be_visible()
    pass_days(site, 3)
    play_out(site, waiting)
    pass_days(site, 3)
    page.reload()
    expect(page.get_by_text(f"{silent} (no answer)")).to_be_visible()
    expect(page.get_by_text(f"The table is stuck at {staller}.")).to_be_visible()
    organiser.check_page()
    page.get_by_label("By how many days").fill("2")
    press("Extend the round")
    expect(page.get_by_text("The round ends: Fri 15 Jan 2027, 12:00.")).to_be_visible()
    pass_days(site, 4)

    second = [row.id for row in site.store.games.running_in(season)]
    assert silent not in [name for game in second for name in names_at(site, game)]
    for game in second:
        play_out(site, game)
    site.mail()
    page.reload()
    expect(page.get_by_text("The season is over.")).to_be_visible()
    assert {name: n for _, name, n in shown(page)} == counted_afresh(
        site, season, (stalled, staller)
    )

    # With its second game void, the staller is level with the silent member.
    (voided,) = (game for game in second if staller in names_at(site, game))
    (corrected,) = set(second) - {voided}
    open_table(voided)
    page.get_by_label("The reason").fill("The wrong pace")
    press("Void the table")
    open_table(corrected)
    for name in names_at(site, corrected):
        page.get_by_label(name, exact=True).select_option("1")
    page.get_by_label("The reason").fill("They agreed to share it")
    organiser.check_page()
    press("Correct the result")

    member = Person(browser)
    member.page.request.post(site.parts.links.personal("sign-in", site.person(staller)))
    member.check_page(f"{site.parts.links.settings(site.person(staller))}/club/standings")
    for reason in ("The wrong pace", "They agreed to share it"):
        expect(member.page.get_by_text(reason)).to_be_visible()
    lines = shown(member.page)
    assert {name: n for _, name, n in lines} == counted_afresh(site, season, (stalled, staller))
    places = {name: place for place, name, _ in lines}
    assert places[silent] == places[staller]
    rebuild_standings(site.services)
    page.reload()
    assert shown(page) == lines
