# SPDX-License-Identifier: Apache-2.0
# Which tick waits, which is in flight and which were answered. It does no I/O.

const AnsweredTick = preload("answered_tick.gd")
const JsonWriter = preload("json_writer.gd")

# The server's limit, which a long outage would otherwise pass.
const MOST_EVIDENCE = 256
const MOST_BREAKS = 2
const MOST_SILENCES = 3

var match_id: String = "%x" % _random_number()
var kept_ticks: int = 0
var newest = null
var error = null

var _count: int = 0
var _waiting = null
var _in_flight = null
var _json_in_flight: String
# The next tick takes on its events and evidence.
var _refused = null
# What befell the unanswered tick, and those that it has superseded.
var _breaks: int = 0
var _silences: int = 0
var _token: String = ""
var _recent: Array = []


# Of the parts that are read here, or "". The server checks the rest.
static func fault_in(request: Dictionary) -> String:
	var search = request.get("search")
	if search != null and not search is Dictionary:
		return "search: expected a Dictionary"
	var lists: Dictionary = {
		"events": request.get("events"),
		"npcs": request.get("npcs"),
		"targets": request.get("targets"),
		"search.evidence": null if search == null else search.get("evidence"),
	}
	for key in lists:
		if lists[key] == null:
			continue
		if not lists[key] is Array:
			return key + ": expected an Array"
		for item in lists[key]:
			if not item is Dictionary:
				return key + ": expected each to be a Dictionary"
	return ""


func add(request: Dictionary) -> int:
	for key in ["level_id", "match_id", "with_token", "token"]:
		request.erase(key)
	_count += 1
	request["tick"] = _count
	_take_on(_waiting if _waiting != null else _refused, request)
	_waiting = request
	_refused = null
	return _count


func can_send() -> bool:
	return _waiting != null and _in_flight == null


# Twice as long after each silence, for the server may be making the tick's tables.
func allowed_seconds(silence_seconds: float) -> float:
	return silence_seconds * (1 << _silences)


# Puts the tick that waits in flight, and returns it as JSON.
func take(level_id: String, resumes: bool) -> String:
	_in_flight = _waiting
	_waiting = null
	_in_flight["levelId"] = level_id
	_in_flight["matchId"] = match_id
	_in_flight["withToken"] = true
	_json_in_flight = JsonWriter.write(_in_flight)
	return _with_token(_json_in_flight, _token) if resumes else _json_in_flight


func accept(reply: Dictionary, json: String) -> void:
	var earlier_token: String = _token
	if reply.get("token", "") != "":
		_token = reply["token"]
	if reply.get("closing", false) or _in_flight == null:
		return
	reply.erase("token")
	reply.erase("closing")
	reply["tick"] = int(reply["tick"])
	newest = AnsweredTick.new(_land(), reply)
	error = null
	# As text, in which the numbers are exact.
	var response: String = json.replace('"token":"' + _token + '"', '"token":""')
	_recent.append({"token": earlier_token, "request": _json_in_flight, "response": response})
	if _recent.size() > kept_ticks:
		_recent.pop_front()


# The tick in flight, if any, is to be sent again.
func retry() -> void:
	if _waiting == null:
		_waiting = _in_flight
	else:
		_take_on(_in_flight, _waiting)
	_in_flight = null


# For a lost connection, which the tick in flight may have caused. Returns the error to report.
func blame(cause: Dictionary, is_silence: bool) -> Dictionary:
	if _in_flight == null:
		return cause
	if is_silence:
		_silences += 1
	else:
		_breaks += 1
	if _breaks < MOST_BREAKS and _silences < MOST_SILENCES:
		return cause
	var charge: String = "went unanswered three times" if is_silence else "ended two connections"
	var verdict: String = "tick %d %s, and is dropped: " % [_land()["tick"], charge]
	return {"code": cause["code"], "message": verdict + cause["message"]}


# Drops the tick in flight or, if there is none, the one that waits.
func refuse(message: String) -> void:
	var dropped = _land()
	if dropped == null:
		dropped = _waiting
		_waiting = null
	if dropped == null:
		return
	if message.begins_with("events"):
		dropped.erase("events")
	if message.begins_with("search.evidence"):
		_search_of(dropped).erase("evidence")
	if _waiting == null:
		_refused = dropped
	else:
		_take_on(dropped, _waiting)


func recent_as_json() -> String:
	var ticks: Array = []
	for tick in _recent:
		var request: String = tick["request"]
		if ticks.size() == 0:
			request = _with_token(request, tick["token"])
		ticks.append('{"request":' + request + ',"response":' + tick["response"] + "}")
	return "[" + JsonWriter.join(ticks) + "]"


func _land():
	var landed = _in_flight
	_in_flight = null
	_breaks = 0
	_silences = 0
	return landed


static func _take_on(older, newer: Dictionary) -> void:
	if older == null:
		return
	if _list(older, "events").size() > 0:
		newer["events"] = _in_effect(older["events"] + _list(newer, "events"), _time_of(newer))
	var search: Dictionary = _search_of(older)
	var merged: Dictionary = _search_of(newer)
	var kept: Array = _evidence_for(newer, older)
	while kept.size() > max(0, MOST_EVIDENCE - _list(merged, "evidence").size()):
		kept.pop_front()
	merged["evidence"] = kept + _list(merged, "evidence")
	if search.get("withMaps") or search.get("with_maps"):
		merged.erase("with_maps")
		merged["withMaps"] = true
	newer["search"] = merged


# Of a switch's events up to the tick's time, only the last has any effect.
static func _in_effect(events: Array, now: float) -> Array:
	var last: Dictionary = {}
	for i in range(events.size()):
		var key = events[i].get("key")
		var time: float = _time_of(events[i])
		if time <= now and (not last.has(key) or _time_of(events[last[key]]) <= time):
			last[key] = i
	var kept: Array = []
	for i in range(events.size()):
		if not _time_of(events[i]) <= now or last[events[i].get("key")] == i:
			kept.append(events[i])
	return kept


# The server would refuse evidence of a target who has since left the match.
static func _evidence_for(newer: Dictionary, older: Dictionary) -> Array:
	var left: Dictionary = {}
	for target in _list(older, "targets"):
		left[target.get("id")] = true
	for target in _list(newer, "targets"):
		left.erase(target.get("id"))
	var all: Array = _list(_search_of(older), "evidence")
	if left.size() == 0:
		return all
	var kept: Array = []
	for evidence in all:
		if not left.has(evidence.get("targetId", evidence.get("target_id", ""))):
			kept.append(evidence)
	return kept


# NaN for what only the server can judge.
static func _time_of(message: Dictionary) -> float:
	var time = message.get("time", 0.0)
	return float(time) if time is float or time is int else NAN


static func _search_of(request: Dictionary) -> Dictionary:
	return {} if request.get("search") == null else request["search"]


static func _list(message: Dictionary, key: String) -> Array:
	return [] if message.get(key) == null else message[key]


static func _with_token(request: String, token: String) -> String:
	return '{"token":"' + token + '",' + request.trim_prefix("{")


static func _random_number() -> int:
	var dice: RandomNumberGenerator = RandomNumberGenerator.new()
	dice.randomize()
	return (dice.randi() << 31) ^ dice.randi()
