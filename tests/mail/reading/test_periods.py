from datetime import date

import pytest

from pbem.mail.reading.periods import days_in, first_day_and_length
from tests.support.reading import read

TUESDAY = date(2027, 1, 5)


@pytest.mark.parametrize(
    ("text", "days"),
    [
        *(("away 5 days", 5), ("I'm away for a week", 7), ("Away for two weeks, sorry", 14)),
        *(("Away until Monday", 6), ("away till Tuesday", 7), ("away until tomorrow", 1)),
        *(("away until 20 January", 15), ("away until Feb 1st", 27), ("away until the 3rd", 29)),
        *(("away until 2027-01-10", 5), ("away until 10/1", 5), ("away until Sunday 10th", 5)),
        *(("Do pondělí jsem pryč", 6), ("budu pryč do pátku", 3), ("jsem pryč do 12. 1.", 7)),
        *(("pryč do 2. února", 28), ("pryč na 3 dny", 3), ("jsem na dovolené týden", 7)),
        *(("away for a few days", None), ("away until further notice", None)),
        *(("away until 31 February", None), ("away until next month", None)),
        *(("away for twelve days", 12), ("pryč do čtvrtého února", 30), ("pryč do čtvrtka", 2)),
        *(("away until Monday 9 am", 6), ("away until 2027-02-03", 29), ("away until 1/20", None)),
        *(("away for a fortnight", 14), ("pryč dvanáct dní", 12), ("away until February", None)),
        *(("pryč do příštího pondělí", 6), ("away for one more week", 7)),
    ],
)
def test_an_absence_as_people_write_it(text, days):
    request = read(text).requests[0]
    assert (request.name, request.is_guess) == ("away", False)
    assert days_in(*request.details.values(), TUESDAY) == days


@pytest.mark.parametrize(
    ("text", "first", "days"),
    [
        ("away from 12 January until 20 January", 12, 9),
        ("away from Saturday to Monday", 9, 3),
        ("away for a week from Saturday", 9, 7),
        ("od soboty do 10. ledna jsem na horách", 9, 2),
        ("away from 2 January until 10 January", 5, None),
        ("away from whenever until Monday", 5, None),
    ],
)
def test_an_absence_that_begins_later(text, first, days):
    period = read(text).requests[0].details["period"]
    assert first_day_and_length(period, TUESDAY) == (date(2027, 1, first), days)
