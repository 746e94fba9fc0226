# SPDX-License-Identifier: Apache-2.0
# Keeps a match's ticks flowing, over one connection after another.
extends "errand.gd"

# A connection that lasts so long ends the back-off, even if it carried no tick.
const STEADY_SECONDS = 5.0

var _began: float
var _is_first_tick: bool
var _was_told_of_closing: bool
# Connecting is then of no use until there is a new tick.
var _was_refused: bool = false


func is_open() -> bool:
	return _connection != null and _connection.is_open()


func _is_wanted() -> bool:
	return not _was_refused or _ledger.can_send()


func _open():
	_began = _gateway.engine.seconds()
	_is_first_tick = true
	_was_told_of_closing = false
	_was_refused = false
	# If the level has just been submitted again, the tick that missed it is in flight.
	_ledger.retry()
	return _gateway.stream("MatchService/StreamTicks")


func _serve() -> void:
	while _connection.replies.size() > 0:
		var reply: Dictionary = _connection.replies.pop_front()
		_was_told_of_closing = reply["message"].get("closing", false)
		_ledger.accept(reply["message"], reply["json"])
		if not _was_told_of_closing:
			_wait = 0.0
	if _connection.is_over:
		_conclude(_connection.error)
	elif is_open():
		if _gateway.engine.seconds() - _began > STEADY_SECONDS:
			_wait = 0.0
		if _ledger.can_send() and not _was_told_of_closing:
			var json: String = _ledger.take(_level.id, _is_first_tick)
			_connection.send(json, _ledger.allowed_seconds(_gateway.silence_seconds))
			_is_first_tick = false


func _conclude(error: Dictionary) -> void:
	if _connection.is_broken and not _was_told_of_closing:
		error = _ledger.blame(error, _connection.fell_silent)
	_end_try(error)


func _failed(error: Dictionary) -> void:
	if not Failures.is_shed(error):
		_ledger.error = error
	_was_refused = not Failures.may_pass(error)
	if _was_refused:
		_ledger.refuse(error["message"])
	else:
		_ledger.retry()
