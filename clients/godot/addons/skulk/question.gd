# SPDX-License-Identifier: Apache-2.0
# One request about a level, apart from its ticks.
extends "errand.gd"

# With the `answer` and the `error`, of which one is null.
signal finished(outcome)

const JsonWriter = preload("json_writer.gd")

var method: String
var request: Dictionary
var is_persistent: bool
# What the signal will carry. The match emits it later, so that the asker has time to listen.
var result = null


func _open():
	request.erase("level_id")
	request["levelId"] = _level.id
	return _gateway.request(method, JsonWriter.write(request), _gateway.silence_seconds)


func _serve() -> void:
	if _connection.error != null:
		_end_try(_connection.error)
	elif _connection.is_over:
		result = {"answer": _connection.replies[0]["message"], "error": null}


func _failed(error: Dictionary) -> void:
	if is_persistent and may_pass(error):
		return
	if is_persistent:
		_ledger.error = error
	result = {"answer": null, "error": error}


func _abandoned(error: Dictionary) -> void:
	if result == null:
		result = {"answer": null, "error": error}
