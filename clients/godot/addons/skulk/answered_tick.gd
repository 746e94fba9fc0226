# SPDX-License-Identifier: Apache-2.0
# A tick and its answer, which together say where each NPC and seeker should be.

var answer: Dictionary

var _request: Dictionary
# By id, the `move` and the `agent` as the request had it.
var _movers: Dictionary = {}


func _init(request: Dictionary, reply: Dictionary) -> void:
	_request = request
	answer = reply
	if reply["seekers"].size() > 0:
		var seekers: Array = []
		for observer in request["observers"]:
			if observer.get("seeker") != null:
				seekers.append(observer)
		_note(reply["seekers"], "observerId", seekers)
	_note(reply["moves"], "id", request.get("npcs"))


func position(id: String, time: float):
	if not _movers.has(id):
		return null
	time = min(time, answer["validUntil"])
	var move: Dictionary = _movers[id]["move"]
	var here: Vector2 = _vector(move.get("nudgedTo", _movers[id]["agent"]["position"]))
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


func _note(moves: Array, id_key: String, agents) -> void:
	for i in range(moves.size()):
		if moves[i].has("position"):
			_movers[moves[i][id_key]] = {"move": moves[i], "agent": agents[i]}


static func _vector(point) -> Vector2:
	return point if point is Vector2 else Vector2(point.get("x", 0.0), point.get("y", 0.0))
