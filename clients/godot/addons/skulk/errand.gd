# SPDX-License-Identifier: Apache-2.0
# Something to be done on a level, over as many connections as it takes. It submits the level if
# need be, and backs off between tries.

const Failures = preload("failures.gd")

const FIRST_WAIT_SECONDS = 0.05
const LONGEST_WAIT_SECONDS = 2.0

var _gateway
var _level
var _ledger
var _submission = null
var _connection = null
var _next_try: float = 0.0
var _wait: float = 0.0
# The game may have seeded the shared one.
var _dice: RandomNumberGenerator = RandomNumberGenerator.new()


func begin(gateway, level, ledger) -> void:
	_gateway = gateway
	_level = level
	_ledger = ledger
	_dice.randomize()


func poll() -> void:
	if _submission != null:
		_poll_submission()
	elif _connection != null:
		_connection.poll()
		_serve()
	elif _gateway.engine.seconds() >= _next_try and _is_wanted():
		if _level.is_missing:
			_submission = _level.submit()
		else:
			_connection = _open()


func abandon() -> void:
	var error: Dictionary = {"code": "CANCELLED", "message": "the match is not open"}
	for each in [_submission, _connection]:
		if each != null:
			each.end(error)
	_abandoned(error)


func _poll_submission() -> void:
	var submission = _submission
	submission.poll()
	if not submission.is_over:
		return
	_submission = null
	if submission.error == null:
		_level.accept(submission.replies[0]["message"])
	else:
		_end_try(submission.error)


func _end_try(error: Dictionary) -> void:
	_connection = null
	# Jittered, so that a server's clients do not all come back at once.
	_next_try = _gateway.engine.seconds() + _wait * _dice.randf_range(0.5, 1.0)
	_wait = clamp(2 * _wait, FIRST_WAIT_SECONDS, LONGEST_WAIT_SECONDS)
	if _level.was_missed(error):
		_level.is_missing = true
	else:
		_failed(error)


# The rest are for subclasses.


func _is_wanted() -> bool:
	return true


# Returns a connection, once the server has the level.
func _open():
	return null


# After each poll of the connection.
func _serve() -> void:
	pass


func _failed(_error: Dictionary) -> void:
	pass


func _abandoned(_error: Dictionary) -> void:
	pass
