"""When a lane lets a second request begin."""

from threading import Event

from pbem.web.lanes import Lane
from tests.support.servers import eventually

FOR_EVER = 3600


class Request:
    def __init__(self, held=False):
        self.began, self.may_end, self.ended = Event(), Event(), Event()
        if not held:
            self.may_end.set()

    def service(self):
        self.began.set()
        self.may_end.wait(60)
        self.ended.set()


def lane_with(*requests, threads=4, **options):
    lane = Lane(threads, **options)
    for request in requests:
        lane.add(request)
    return lane


def test_requests_that_are_not_held_up_take_turns():
    first, second = Request(held=True), Request()
    lane = lane_with(first, second, patience=FOR_EVER)
    eventually(first.began.is_set)
    assert not second.began.wait(0.2)
    first.may_end.set()
    eventually(second.ended.is_set)
    lane.close()


def test_others_pass_those_that_are_held_up():
    held, others = [Request(held=True) for _ in range(3)], [Request() for _ in range(20)]
    lane = lane_with(*held, *others)
    eventually(lambda: all(request.ended.is_set() for request in others))
    assert not any(request.ended.is_set() for request in held)
    for request in held:
        request.may_end.set()
    lane.close()


def test_a_request_that_fails_costs_no_thread(caplog):
    failing, later = Request(), Request()
    failing.service = lambda: 1 / 0
    lane = lane_with(failing, later, threads=1)
    eventually(later.ended.is_set)
    assert "ZeroDivisionError" in caplog.text
    lane.close()


def test_closing_lets_a_request_end_and_begins_no_other():
    begun, queued = Request(), Request()
    begun.service = lambda: (begun.began.set(), queued.began.wait(0.5), begun.ended.set())
    lane = lane_with(begun, queued, threads=1)
    eventually(begun.began.is_set)
    lane.close()
    assert begun.ended.is_set()
    assert not queued.began.wait(0.2)
