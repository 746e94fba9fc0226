# SPDX-License-Identifier: Apache-2.0
# Where the server is, and how to call it.

const Connection = preload("connection.gd")

# Godot's own 64 KiB would not hold a large match's token.
const MOST_REPLY_KIB = 8 * 1024
const MOST_REQUEST_KIB = 128 * 1024

var engine
# Without its scheme.
var address: String
var token: String
var root_certificate: X509Certificate
var silence_seconds: float
# What is wrong with the settings, if anything.
var fault: String = ""
var _has_tls: bool


func _init(godot, where: String, bearer: String, root: X509Certificate, silence: float) -> void:
	engine = godot
	token = bearer.strip_edges()
	root_certificate = root
	silence_seconds = silence
	where = where.strip_edges()
	address = where.trim_prefix("https://").trim_prefix("http://").trim_suffix("/")
	_has_tls = root != null or where.begins_with("https://")
	if address == "" or "://" in address or not _is_plain(address, "@?#"):
		fault = 'address: got "%s"; give HOST:PORT or https://HOST:PORT' % where
	elif root != null and where.begins_with("http://"):
		fault = "address: with a root_certificate, it cannot be http"
	elif not _is_plain(token, ","):
		fault = "token: it has a space, a comma, or what is not ASCII"
	elif not silence > 0:
		fault = "silence_seconds: give over 0"


# For a method such as "MatchService/StreamTicks".
func stream(method: String):
	return Connection.new(self, engine.wire(self, method))


func request(method: String, json: String, patience: float):
	var connection = Connection.new(self, engine.wire(self, method))
	connection.ask(json, patience)
	return connection


func url(scheme: String, method: String) -> String:
	return "%s%s://%s/skulk.v1.%s" % [scheme, "s" if _has_tls else "", address, method]


# A game in a browser could send no header.
func protocols() -> Array:
	return ["skulk"] if token == "" else ["skulk", "bearer." + token]


# Whether it may stand in a header.
static func _is_plain(text: String, forbidden: String) -> bool:
	for letter in text:
		if letter < "!" or letter > "~" or letter in forbidden:
			return false
	return true
