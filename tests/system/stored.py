"""Filling a store, and reading all of it back."""

from harness import EXAMPLES, skulk, skulk_json
from results import EVERY_QUESTION, SHELTER, analyse


def furnish(daemon, folder):
    """With one of everything that is stored."""
    server = ["--server", daemon.address]
    job = analyse(daemon, EVERY_QUESTION, SHELTER, "Shelter\0é", labels={"a": "b"}, priority=3)
    examples = folder / "examples.csv"
    skulk("model", "examples", EXAMPLES / "warehouse.json", "--episodes", 10, "-o", examples)
    skulk("model", "train", examples, "--epochs", 1, "--label", "c=d", *server)
    skulk("level", "pin", job.level_id, "--analysis", job.id, *server)


def everything_in(daemon, folder):
    def ask(*words):
        return skulk_json(*words, "--server", daemon.address)

    found = {kind: ask(kind, "list") for kind in ("level", "job", "model", "training")}
    found["pins"] = ask("level", "pins")
    for level in found["level"]["levels"]:
        found[level["id"]] = ask("level", "get", level["id"])
    for job in found["job"]["analyses"]:
        found[job["id"]] = ask("job", "result", job["id"], "--image", folder / "map.png")
        found[job["id"], "map"] = (folder / "map.png").read_bytes()
    for model in found["model"]["models"]:
        found[model["id"]] = ask("model", "get", model["id"])
        found[model["id"], "rate"] = ask("model", "evaluate", model["id"], "--cues", "0.2,10,1")
    assert len(found) == 10
    return found
