# SPDX-License-Identifier: Apache-2.0
# One RPC, from connecting to its end.

const FIRST_CLOSE_CODE = 4000
const CODES = [
	"OK", "CANCELLED", "UNKNOWN", "INVALID_ARGUMENT", "DEADLINE_EXCEEDED", "NOT_FOUND",
	"ALREADY_EXISTS", "PERMISSION_DENIED", "RESOURCE_EXHAUSTED", "FAILED_PRECONDITION", "ABORTED",
	"OUT_OF_RANGE", "UNIMPLEMENTED", "INTERNAL", "UNAVAILABLE", "DATA_LOSS", "UNAUTHENTICATED",
]

# Each has its `message`, and the `json` that it came as.
var replies: Array = []
var is_over: bool = false
# Why it is over, unless it is a lone request that has been answered.
var error = null
# It had opened, and ended without a word from the server.
var is_broken: bool = false
# It was given up, for the server took too long.
var fell_silent: bool = false

var _gateway
var _wire
var _is_lone: bool = false
var _unsent: String = ""
var _patience: float
var _deadline: float
var _is_connecting: bool = true


func _init(gateway, wire) -> void:
	_gateway = gateway
	_wire = wire
	_patience = gateway.silence_seconds
	_deadline = _gateway.engine.seconds() + _patience


func is_open() -> bool:
	return not _is_connecting and not is_over


# Makes it a lone request, which is sent once it can be.
func ask(json: String, patience: float) -> void:
	_is_lone = true
	_unsent = json
	_patience = patience


func send(json: String, patience: float) -> void:
	_wire.send(json)
	_patience = patience
	_deadline = _gateway.engine.seconds() + _patience


func poll() -> void:
	if is_over:
		return
	_wire.poll()
	if _is_connecting and _wire.has_opened and not _wire.has_ended:
		_is_connecting = false
		_deadline = INF
		if _is_lone:
			send(_unsent, _patience)
	while not is_over and _wire.frames.size() > 0:
		_read(_wire.frames.pop_front())
	if is_over:
		return
	var code: int = _wire.close_code - FIRST_CLOSE_CODE
	if code > 0 and code < CODES.size():
		end({"code": CODES[code], "message": "the server ended the call"})
	elif _wire.has_ended:
		_lose("the connection was lost" if _wire.has_opened else "no connection was accepted")
	elif _gateway.engine.seconds() > _deadline:
		fell_silent = true
		_lose("the server was silent for %s s" % _patience)


func end(cause) -> void:
	if not is_over:
		is_over = true
		error = cause
		_wire.close()
		# A socket that is freed closes, even if the server is frozen.
		_wire = null


func _read(json: String) -> void:
	var message = _gateway.engine.parse(json)
	if not message is Dictionary:
		_lose("the reply is not Skulk's")
	elif not message.has("error"):
		replies.append({"message": message, "json": json})
		if _is_lone:
			end(null)
		elif not message.get("closing", false):
			_deadline = INF
	elif message["error"] is Dictionary and message["error"].has_all(["code", "message"]):
		end(message["error"])
	else:
		_lose("the reply is not Skulk's")


func _lose(cause: String) -> void:
	is_broken = _wire.has_opened
	var prefix: String = "" if is_broken else "cannot reach %s: " % _gateway.address
	end({"code": "UNAVAILABLE", "message": prefix + cause})
