"""Drives skulk.Match for tests/system/libraries, whose drivers.py gives the protocol."""

import json
import sys

import skulk
from google.protobuf.json_format import MessageToDict


def shown(answer, error):
    return {
        "answer": answer and MessageToDict(answer),
        "error": error and {"code": error.code, "message": error.message},
    }


class Driver:
    def open(self, options):
        root = options.get("rootCertificate")
        self.match = skulk.Match(
            options["address"],
            options.get("levelId") or options["definition"],
            token=options.get("token"),
            tls=root and skulk.Tls(root_certificate=root),
            kept_ticks=options.get("keptTicks", 300),
            silence_seconds=options.get("silenceSeconds", 10),
            match_id=options.get("matchId"),
        )

    def close(self, _):
        self.match.close()

    def send(self, request):
        return {"tick": self.match.send(request)}

    def warm(self, sample):
        self.warming = self.match.warm(sample)

    def warmed(self, _):
        if not self.warming.done():
            return {"outcome": None}
        error = self.warming.exception()
        return {"outcome": shown(None if error else self.warming.result(), error)}

    def latest(self, time):
        latest = self.match.latest(time)
        flags = {"expired": latest.expired, "connected": latest.connected}
        return {**shown(latest.answer, latest.error), **flags}

    def position(self, question):
        position = self.match.position(**question)
        return {"position": position and {"x": position[0], "y": position[1]}}

    def save(self, file):
        self.match.save(file)


driver = Driver()
for line in sys.stdin:
    ((command, argument),) = json.loads(line).items()
    print(json.dumps(getattr(driver, command)(argument) or {}), flush=True)
