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
			_connection.send(_ledger.take(_level.id, _is_first_tick))
			_is_first_tick = false


func _conclude(error: Dictionary) -> void:
	# A silent server may be making the tick's tables.
	if _connection.is_broken and not _was_told_of_closing and not _connection.fell_silent:
		error = _ledger.blame(error)
	_end_try(error)


func _failed(error: Dictionary) -> void:
	# A stream that is shed for its age is no fault.
	if not error["message"].begins_with("the stream has reached its age"):
		_ledger.error = error
	_was_refused = not may_pass(error)
	if _was_refused:
		_ledger.refuse(error["message"])
	else:
		_ledger.retry()
