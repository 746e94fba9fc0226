# SPDX-License-Identifier: Apache-2.0
# One request about a level, apart from its ticks.
extends "errand.gd"

const Future = preload("future.gd")
const JsonWriter = preload("json_writer.gd")

var method: String
var request: Dictionary
var is_persistent: bool
var future = Future.new()
# The match hands it to the future in a later frame, so that the asker has time to listen.
var outcome = null


func _open():
	request.erase("level_id")
	request["levelId"] = _level.id
	return _gateway.request(method, JsonWriter.write(request), _gateway.silence_seconds)


func _serve() -> void:
	if _connection.error != null:
		_end_try(_connection.error)
	elif _connection.is_over:
		outcome = {"answer": _connection.replies[0]["message"], "error": null}


func _failed(error: Dictionary) -> void:
	if is_persistent and Failures.may_pass(error):
		return
	if is_persistent:
		_ledger.error = error
	outcome = {"answer": null, "error": error}


func _abandoned(error: Dictionary) -> void:
	if outcome == null:
		outcome = {"answer": null, "error": error}
