# SPDX-License-Identifier: Apache-2.0
# One match on one level, through skulkd's gateway. It works while it is in the scene tree, and
# never waits on the network. Messages are dictionaries in the shape of protobuf's JSON, and a
# Vector2 will do for a point.
#
# But for engine_3.gd and engine_4.gd, the addon keeps to what GDScript 1 and 2 have in common.
extends Node
class_name SkulkMatch

const Gateway = preload("gateway.gd")
const JsonWriter = preload("json_writer.gd")
const Level = preload("level.gd")
const Question = preload("question.gd")
const TickLedger = preload("tick_ledger.gd")
const TickStream = preload("tick_stream.gd")

# Set these before open().

# The bearer token, for a server that asks for one.
var token: String = ""
# Turns TLS on, trusting this authority in place of Godot's own.
var root_certificate: X509Certificate = null
# How many recent ticks to keep for save().
var kept_ticks: int = 300
# A server that owes an answer for so long counts as lost.
var silence_seconds: float = 10.0
# For the server's logs. Random unless given.
var match_id: String = ""

var _engine = _load_engine()
var _gateway = null
var _level = null
var _ledger = TickLedger.new()
# Null unless the match is open.
var _stream = null
var _questions: Array = []


# `address` is HOST:PORT or https://HOST:PORT. `level` is a level's id, or a LevelDefinition as a
# Dictionary or JSON text, which is submitted whenever the server lacks it. Returns OK or
# ERR_INVALID_PARAMETER.
func open(address: String, level) -> int:
	close()
	_ledger = TickLedger.new()
	_gateway = Gateway.new(_engine, address, token, root_certificate, silence_seconds)
	_level = Level.new(_gateway, level)
	var fault: String = _gateway.fault if _level.fault == "" else _level.fault
	if kept_ticks < 0:
		fault = "kept_ticks: it is negative"
	if fault != "":
		_complain("INVALID_ARGUMENT", fault)
		_level = null
		return ERR_INVALID_PARAMETER
	_ledger.kept_ticks = kept_ticks
	if match_id != "":
		_ledger.match_id = match_id
	_stream = TickStream.new()
	_stream.begin(_gateway, _level, _ledger)
	return OK


# Supersedes a tick that still waits, keeping its events and evidence. The request is copied.
# Returns the tick's number, which its answer repeats, or 0 if it is not taken.
func send(request: Dictionary) -> int:
	if not _require_open():
		return 0
	var fault: String = TickLedger.fault_in(request)
	if fault != "":
		_complain("INVALID_ARGUMENT", fault)
		return 0
	var number: int = _ledger.add(request.duplicate(true))
	_stream.poll()
	return number


# At a time on the match's clock: the newest `answer` or null, whether it has `expired`, the last
# `error` since then (its `code` and `message`) or null, and whether the match is `connected`.
func latest(time: float) -> Dictionary:
	if _stream != null:
		_stream.poll()
	var newest = _ledger.newest
	return {
		"answer": null if newest == null else newest.answer,
		"expired": newest != null and time > newest.answer["validUntil"],
		"error": _ledger.error,
		"connected": _stream != null and _stream.is_open(),
	}


# Where the newest answer puts an NPC or a seeker, as a Vector2, or null if it has no move.
func position(id: String, time: float):
	return null if _ledger.newest == null else _ledger.newest.position(id, time)


# Has the server prepare for such observers and NPCs, so that no tick waits for a table. It keeps
# trying while the server is out of reach. It returns a future: see future.gd. That may be
# ignored, for a refusal is also the latest error.
func warm(sample: Dictionary):
	return _ask("MatchService/WarmLevel", sample, true)


# The best spots for one NPC, as a future. It is tried once, for they soon go stale.
func find_cover(question: Dictionary):
	return _ask("MatchService/FindCover", question, false)


# Writes the recent ticks, for `skulk replay`. It waits for the disk, and returns an Error.
func save(path: String) -> int:
	if _level == null:
		return ERR_UNCONFIGURED
	var text: String = '{"version":1,"levelId":' + JsonWriter.write(_level.id)
	if _level.definition != "":
		text += ',"definition":' + _level.definition
	return _engine.write_file(path, text + ',"ticks":' + _ledger.recent_as_json() + "}\n")


# Abandons what is unanswered. The last answer and the recent ticks stay.
func close() -> void:
	if _stream != null:
		_stream.abandon()
		_stream = null
	for question in _questions:
		question.abandon()


func _process(_delta: float) -> void:
	if _stream != null:
		_stream.poll()
	_settle_questions()


func _notification(what: int) -> void:
	if what == NOTIFICATION_PREDELETE:
		close()
		_settle_questions()


func _settle_questions() -> void:
	# A handler may ask another.
	for question in _questions.duplicate():
		if question.outcome == null:
			question.poll()
		if question.outcome != null:
			_questions.erase(question)
			question.future.outcome = question.outcome
			question.future.emit_signal("finished", question.outcome)


func _ask(method: String, request: Dictionary, is_persistent: bool):
	var question = Question.new()
	question.method = method
	question.request = request.duplicate(true)
	question.is_persistent = is_persistent
	question.begin(_gateway, _level, _ledger)
	if not _require_open():
		question.abandon()
	_questions.append(question)
	return question.future


func _require_open() -> bool:
	if _stream == null:
		_complain("FAILED_PRECONDITION", "the match is not open")
	return _stream != null


func _complain(code: String, message: String) -> void:
	_ledger.error = {"code": code, "message": message}
	push_error("Skulk: " + message)


func _load_engine():
	var file: String = "engine_%d.gd" % Engine.get_version_info()["major"]
	# Not by get_script(), which may be a subclass's.
	var neighbour: Script = Gateway
	return load(neighbour.resource_path.get_base_dir() + "/" + file).new(self)
