# SPDX-License-Identifier: Apache-2.0
# A match's level, which is submitted whenever the server lacks it.

const JsonWriter = preload("json_writer.gd")

# Empty until the server has said.
var id: String = ""
# As JSON. Empty if the level is known only by its id.
var definition: String = ""
var is_missing: bool = false

var _gateway
var _submission = null
var _patience: float


func _init(gateway, level) -> void:
	_gateway = gateway
	_patience = gateway.silence_seconds
	if level is String:
		id = level
	else:
		# It may be all that `skulk level get --json` prints.
		definition = JsonWriter.write(level.get("definition", level))
		is_missing = true


# Returns a connection, which all who need the level share.
func submit():
	if _submission != null and _submission.is_broken:
		# A large level may take longer than any tick.
		_patience = min(2 * _patience, 64 * _gateway.silence_seconds)
	if _submission == null or _submission.is_over:
		var request: String = '{"definition":' + definition + "}"
		_submission = _gateway.request("LevelService/SubmitLevel", request, _patience)
	return _submission


func accept(reply: Dictionary) -> void:
	id = reply["level"]["id"]
	is_missing = false


# Whether the error says that the level has gone, and submitting it will mend that.
func was_missed(error: Dictionary) -> bool:
	var is_gone: bool = error["code"] == "NOT_FOUND" and error["message"].begins_with("level_id:")
	return is_gone and definition != ""
