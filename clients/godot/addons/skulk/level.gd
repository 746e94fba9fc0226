# SPDX-License-Identifier: Apache-2.0
# A match's level, which is submitted whenever the server lacks it.

const JsonWriter = preload("json_writer.gd")

# Empty until the server has said.
var id: String = ""
# As JSON. Empty if the level is known only by its id.
var definition: String = ""
var is_missing: bool = false
# What is wrong with it, if anything.
var fault: String = ""

var _gateway
var _submission = null
var _patience: float


func _init(gateway, level) -> void:
	_gateway = gateway
	_patience = gateway.silence_seconds
	if level is Dictionary:
		# It may be all that `skulk level get --json` prints.
		definition = JsonWriter.write(level.get("definition", level))
	elif not level is String:
		fault = "level: give a Dictionary, JSON text or an id"
	elif "{" in level:
		_read(level)
	else:
		id = level
	is_missing = definition != ""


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


# The text itself is kept, for Godot's parser may change the last bits of a number.
func _read(text: String) -> void:
	var parsed = _gateway.engine.parse(text)
	if not parsed is Dictionary:
		fault = "level: the text is not a JSON object"
	elif parsed.get("definition") is Dictionary:
		definition = _definition_in(text)
	else:
		definition = text


# The object under that key, in valid JSON. If it is not found, the server says what is amiss.
static func _definition_in(text: String) -> String:
	# Without escapes, every second piece is the inside of a string.
	var pieces = text.replace("\\\\", "__").replace('\\"', "__").split('"')
	var depth: int = 0
	var start: int = -1
	var end: int = 0
	for i in range(0, pieces.size(), 2):
		depth += pieces[i].count("{") - pieces[i].count("}")
		end += pieces[i].length()
		if start >= 0 and depth <= 1:
			var value: String = text.substr(start, end - start).strip_edges()
			return value.trim_prefix(":").trim_suffix("," if depth == 1 else "}")
		if i + 1 < pieces.size():
			end += pieces[i + 1].length() + 2
			if depth == 1 and pieces[i + 1] == "definition" and "{" in pieces[i + 2]:
				start = end
	return text
