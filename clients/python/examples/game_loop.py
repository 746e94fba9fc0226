# SPDX-License-Identifier: Apache-2.0
"""A guard walks down the warehouse, and a thief keeps out of its sight: game_loop.py LEVEL_FILE."""

import sys
import time

import skulk

STEP = 1 / 30

with skulk.Client() as client:
    level = client.import_level(sys.argv[1]).definition()

guard = {"id": "guard", "velocity": (0, 1.5), "pace": 1.5}
thief = {"id": "thief", "position": (16, 7.5), "speed": 3, "radius": 0.3}

with skulk.Match(None, level) as match:
    # A loading screen would ask `done()` in each frame instead.
    match.warm({"observers": [guard], "npcs": [thief]}).result()
    frame, reported = 0, None
    while frame < 150:
        now = frame * STEP
        latest = match.latest(now)
        if latest.error and latest.error is not reported:
            print(reported := latest.error, file=sys.stderr)
        if not latest.expired:
            thief["position"] = match.position("thief", now) or thief["position"]
        guard["position"] = (9.5, 3 + 1.5 * now)
        match.send({"time": now, "step_seconds": STEP, "observers": [guard], "npcs": [thief]})
        time.sleep(STEP)
        # The match's clock runs only while it has an answer that holds.
        frame += latest.answer is not None and not latest.expired
    match.save("match.json")
print("The thief ends at", thief["position"])
