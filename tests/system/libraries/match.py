"""A library's match, by way of its driver."""

import time
from types import SimpleNamespace

import pytest
from google.protobuf.json_format import Parse, ParseDict
from harness import wait_for
from skulk.v1.match_pb2 import TickResponse
from skulk.v1.replay_pb2 import Recording

from .drivers import DriverProcess


class Match(DriverProcess):
    def send(self, request):
        return self.ask(send=request)["tick"]

    def latest(self, time=0):
        latest = SimpleNamespace(**self.ask(latest=time))
        if latest.answer is not None:
            latest.answer = ParseDict(latest.answer, TickResponse())
        return latest

    def answer_to(self, request):
        valid_until = pytest.approx(request["time"] + request["stepSeconds"] + 0.2)
        return self.wait(lambda s: s.answer and s.answer.valid_until == valid_until).answer

    def error(self, code=None, text=""):
        def is_reported(latest):
            error = latest.error
            return error and code in (None, error["code"]) and text in error["message"]

        return self.wait(is_reported).error

    def wait(self, condition):
        try:
            return wait_for(lambda: condition(latest := self.latest()) and latest)
        except AssertionError:
            pytest.fail(f"still {self.latest()}")

    def play(self, *ticks):
        answers = []
        for request in ticks:
            self.send(request)
            answers.append(self.answer_to(request))
        return answers

    def assert_gives_up(self, count_refusals):
        """A library that had kept the refused tick would by then have sent it again."""
        before = count_refusals()
        time.sleep(0.3)
        assert (count_refusals(), self.latest().answer) == (before, None)

    def position(self, name, time):
        position = self.ask(position={"id": name, "time": time})["position"]
        return None if position is None else (position.get("x", 0), position.get("y", 0))

    def warm(self, sample):
        assert self.ask(warm=sample) == {}

    def warmed(self):
        return self.ask(warmed=None)["outcome"]

    def close(self):
        assert self.ask(close=None) == {}

    def recording(self, folder):
        path = folder / "the match.json"
        assert self.ask(save=str(path)) == {}
        return Parse(path.read_text(), Recording())
