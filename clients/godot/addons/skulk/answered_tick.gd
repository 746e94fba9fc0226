# SPDX-License-Identifier: Apache-2.0
# A tick and its answer, which together say where each NPC should be.

var answer: Dictionary

var _request: Dictionary
var _index_of_npc: Dictionary = {}


func _init(request: Dictionary, reply: Dictionary) -> void:
	_request = request
	answer = reply
	for i in range(reply["moves"].size()):
		if reply["moves"][i].has("position"):
			_index_of_npc[reply["moves"][i]["id"]] = i


func position(npc_id: String, time: float):
	if not _index_of_npc.has(npc_id):
		return null
	var i: int = _index_of_npc[npc_id]
	var move: Dictionary = answer["moves"][i]
	if move["waypoints"].size() == 0:
		return _vector(move["position"])
	var here: Vector2 = _vector(move.get("nudgedTo", _request["npcs"][i]["position"]))
	var leaves: float = _request.get("time", 0.0)
	for waypoint in move["waypoints"]:
		var there: Vector2 = _vector(waypoint["position"])
		var arrives: float = waypoint["time"]
		if time < arrives:
			var share: float = 0.0 if time <= leaves else (time - leaves) / (arrives - leaves)
			return here + (there - here) * share
		here = there
		leaves = arrives
	return here


static func _vector(point) -> Vector2:
	return point if point is Vector2 else Vector2(point.get("x", 0.0), point.get("y", 0.0))
