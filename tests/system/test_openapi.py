"""The OpenAPI file that the gateway serves, held against the protos and against real replies."""

import base64
import copy
import http.client
import importlib
import json

import jsonschema
import pytest
from games import Game
from google.protobuf.json_format import MessageToDict
from harness import EXAMPLES, ROOM, ROOT, Daemon, point, spec
from skulk.v1.analysis_pb2 import AnalysisSpec
from skulk.v1.level_pb2 import LevelDefinition

PROTOS = [
    importlib.import_module(f"skulk.v1.{path.stem}_pb2").DESCRIPTOR
    for path in (ROOT / "proto" / "skulk" / "v1").glob("*.proto")
]
SERVICES = [service for file in PROTOS for service in file.services_by_name.values()]


def objects_in(value):
    if isinstance(value, dict):
        yield value
        value = list(value.values())
    if isinstance(value, list):
        for item in value:
            yield from objects_in(item)


def reference(name):
    return {"$ref": f"#/components/schemas/{name}"}


class Api:
    """Makes calls as the file says, and checks what goes each way against its schemas."""

    def __init__(self, daemon):
        self.daemon = daemon
        self.document = json.loads(self.fetch("GET", "/openapi.json")[2])
        # The file lets in keys that it does not know, which would hide any that it had left out.
        self.components = copy.deepcopy(self.document["components"])
        for schema in self.components["schemas"].values():
            schema["additionalProperties"] = False

    def fetch(self, method, path, body=None):
        connection = http.client.HTTPConnection("127.0.0.1", self.daemon.http_port, timeout=300)
        connection.request(method, path, body, {"Content-Type": "application/json"})
        reply = connection.getresponse()
        answer = str(reply.status), reply.headers.get_content_type(), reply.read()
        connection.close()
        return answer

    def resolve(self, node):
        if "$ref" not in node:
            return node
        target = self.document
        for key in node["$ref"].removeprefix("#/").split("/"):
            target = target[key]
        return target

    def check(self, value, schema):
        jsonschema.Draft202012Validator({**schema, "components": self.components}).validate(value)

    def stream(self, name, status="200", **request):
        path = f"/skulk.v1.{name}"
        operation = self.document["paths"][path]["post"]
        self.check(request, operation["requestBody"]["content"]["application/json"]["schema"])
        found, media_type, body = self.fetch("POST", path, json.dumps(request))
        assert found == status, body
        responses = operation["responses"]
        content = self.resolve(responses.get(status, responses["default"]))["content"]
        replies = [json.loads(line) for line in body.splitlines()]
        assert replies
        for reply in replies:
            self.check(reply, content[media_type]["schema"])
            assert "error" not in reply
        return replies

    def call(self, name, status="200", **request):
        [reply] = self.stream(name, status, **request)
        return reply


@pytest.fixture(scope="module")
def api(tmp_path_factory):
    daemon = Daemon(tmp_path_factory.mktemp("daemon"), http=True)
    try:
        yield Api(daemon)
    finally:
        assert daemon.stop() == 0, daemon.log.read_text()


@pytest.fixture(scope="module")
def level_id(api):
    definition = MessageToDict(LevelDefinition(**ROOM))
    reply = api.call("LevelService/SubmitLevel", definition=definition, labels={"map": "room"})
    return reply["level"]["id"]


def test_every_rpc_is_there_with_its_messages(api):
    paths = dict(api.document["paths"])
    assert "get" in paths.pop("/healthz")
    for service in SERVICES:
        for method in service.methods:
            [(verb, operation)] = paths.pop(f"/{service.full_name}/{method.name}").items()
            assert verb == ("get" if method.client_streaming else "post")
            assert operation["tags"] == [service.name]
            if method.client_streaming:
                assert "101" in operation["responses"]
                request, reply = (operation["x-websocket"][key] for key in ("request", "reply"))
            else:
                request = operation["requestBody"]["content"]["application/json"]["schema"]
                media_type = "x-ndjson" if method.server_streaming else "json"
                reply = operation["responses"]["200"]["content"][f"application/{media_type}"]
            assert request == reference(method.input_type.name)
            assert reference(method.output_type.name) in objects_in(reply)
    assert not paths
    assert {tag["name"] for tag in api.document["tags"]} > {service.name for service in SERVICES}


def test_every_reference_resolves(api):
    references = [node for node in objects_in(api.document) if "$ref" in node]
    assert reference("Point") in references
    for node in references:
        assert api.resolve(node), node


def test_every_message_has_a_schema_with_its_fields(api):
    schemas = api.document["components"]["schemas"]
    for file in PROTOS:
        for name, message in file.message_types_by_name.items():
            jsonschema.Draft202012Validator.check_schema(schemas[name])
            assert list(schemas[name]["properties"]) == [f.json_name for f in message.fields]
        for name, enum in file.enum_types_by_name.items():
            assert schemas[name]["enum"] == [value.name for value in enum.values]


def test_comments_become_descriptions(api):
    schemas, paths = api.document["components"]["schemas"], api.document["paths"]
    assert schemas["Region"]["description"] == "The union of its polygons."
    assert "`knownPatrol`" in schemas["Npc"]["properties"]["strategy"]["description"]
    assert "- `STRATEGY_STAND_STILL`: Never moves.\n" in schemas["Strategy"]["description"]
    read_map = paths["/skulk.v1.AnalysisService/ReadMap"]["post"]["description"]
    assert read_map.startswith("A number for each cell.")
    assert "FAILED_PRECONDITION" in read_map


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("Barrier", {"polygon": {}, "line": {}}),
        ("Barrier", {"kind": "GLASS"}),
        ("TickRequest", {"tick": "-1"}),
        ("TickRequest", {"switches": {"door": 1}}),
        ("TickRequest", {"npcs": [{"position": {"x": "left"}}]}),
        ("WarmLevelResponse", {}),
    ],
)
def test_the_schemas_refuse_what_is_wrong(api, name, value):
    with pytest.raises(jsonschema.ValidationError):
        api.check(value, reference(name))


def test_errors_and_health_are_as_described(api):
    assert api.call("LevelService/GetLevel", "404", id="0" * 64)["code"] == "NOT_FOUND"
    assert api.call("AnalysisService/ReadMap", "404", id="0" * 32)["code"] == "NOT_FOUND"
    assert api.call("LevelService/SubmitLevel", "400")["code"] == "INVALID_ARGUMENT"
    assert api.fetch("GET", "/healthz")[0] in api.document["paths"]["/healthz"]["get"]["responses"]


def test_levels_and_imports_are_as_described(api, level_id):
    assert api.call("LevelService/GetLevel", id=level_id)["details"]["switches"] == {"door": False}
    assert api.call("LevelService/ListLevels")["levels"]
    assert api.stream("LevelService/DownloadLevel", id=level_id)[-1]["chunk"]["last"]
    content = base64.b64encode((EXAMPLES / "manor.txt").read_bytes()).decode()
    files = [{"path": "manor.txt", "content": content}]
    options = {"legend": {"+": "PART_ROLE_DOORS"}}
    assert api.call("ImportService/InspectFiles", files=files, options=options)["parts"]
    api.call("ImportService/ImportFiles", files=files, options=options)


def test_matches_are_as_described(api, level_id):
    request = MessageToDict(Game(api.daemon).request())
    request["observers"][0]["seeker"] = {"speed": 2}
    request["targets"] = [{"id": "thief", "position": point(8, 8)}]
    reply = api.call("MatchService/Tick", **request, search={"withMaps": True})
    assert all(reply[key] for key in ("moves", "notices", "seekers", "searchMaps", "token"))
    scene = {"levelId": level_id, "observers": request["observers"]}
    assert api.call("MatchService/FindCover", **scene, npc=request["npcs"][0])["spots"]
    api.call("AdminService/PinLevel", pin={"levelId": level_id})
    assert api.call("AdminService/ListPins")["pins"]
    episodes = api.stream("SeekingService/PlayEpisodes", spec={"levelId": level_id, "episodes": 2})
    assert episodes[-1]["result"]["scores"]


def test_analyses_are_as_described(api, level_id):
    asked = MessageToDict(AnalysisSpec(**spec(0.5, capacity={}, questions={"least_speed": {}})))
    created = api.call("AnalysisService/CreateAnalysis", levelId=level_id, spec=asked)
    job = created["analysis"]["id"]
    ended = api.stream("AnalysisService/WatchAnalysis", id=job)[-1]["analysis"]
    assert ended["state"] == "JOB_STATE_SUCCEEDED"
    for name in ("GetAnalysis", "ReadResult", "ReadSurvival", "ReadFindings"):
        api.stream(f"AnalysisService/{name}", id=job)
    api.stream("AnalysisService/ReadCrowd", id=job, rule="CROWD_RULE_CAPACITY")
    speeds = api.call("AnalysisService/ReadMap", id=job, map="MAP_KIND_LEAST_SPEED")["values"]
    assert "NaN" in speeds
    api.call("ReportService/CompareAnalyses", oldId=job, newId=job)
    scenario = asked["scenario"]
    api.stream("VisibilityService/StreamViews", levelId=level_id, scenario=scenario)


def test_training_is_as_described(api, level_id):
    play = api.stream("PerceptionService/SimulateExamples", levelId=level_id, episodes=5, steps=10)
    examples = [example for reply in play for example in reply["examples"]]
    created = api.call("PerceptionService/CreateTraining", examples=examples, options={"epochs": 2})
    job = created["training"]["id"]
    ended = api.stream("PerceptionService/WatchTraining", id=job)[-1]["training"]
    assert api.call("PerceptionService/GetModel", id=ended["modelId"])["history"]["loss"]
    api.call("PerceptionService/ScoreModel", examples=examples)
    assert api.call("PerceptionService/ExportModel")["onnx"]
