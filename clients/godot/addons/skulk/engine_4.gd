# SPDX-License-Identifier: Apache-2.0
# All that is particular to Godot 4. A project in Godot 3 has no use for this file.


class Socket:
	var has_opened: bool = false
	var has_ended: bool = false
	var close_code: int = 0
	var frames: Array = []
	var _peer: WebSocketPeer = WebSocketPeer.new()

	func _init(gateway, method: String) -> void:
		_peer.inbound_buffer_size = gateway.MOST_REPLY_KIB * 1024
		_peer.outbound_buffer_size = gateway.MOST_REQUEST_KIB * 1024
		_peer.supported_protocols = PackedStringArray(gateway.protocols())
		var tls: TLSOptions = TLSOptions.client(gateway.root_certificate)
		has_ended = _peer.connect_to_url(gateway.url("ws", method), tls) != OK

	func poll() -> void:
		_peer.poll()
		while _peer.get_available_packet_count() > 0:
			frames.append(_peer.get_packet().get_string_from_utf8())
		has_opened = has_opened or _peer.get_ready_state() == WebSocketPeer.STATE_OPEN
		has_ended = _peer.get_ready_state() == WebSocketPeer.STATE_CLOSED
		if has_ended:
			close_code = _peer.get_close_code()

	func send(text: String) -> void:
		_peer.send_text(text)

	func close() -> void:
		_peer.close()


# An HTTP request in the guise of a socket.
class Post:
	var has_opened: bool = true
	var has_ended: bool = false
	var close_code: int = 0
	var frames: Array = []
	var _http: HTTPRequest = HTTPRequest.new()
	var _headers: PackedStringArray = PackedStringArray(["Content-Type: application/json"])
	var _url: String

	func _init(parent: Node, gateway, method: String) -> void:
		_url = gateway.url("http", method)
		if gateway.token != "":
			_headers.append("Authorization: Bearer " + gateway.token)
		_http.set_tls_options(TLSOptions.client(gateway.root_certificate))
		_http.request_completed.connect(_on_completed)
		parent.add_child(_http)

	func poll() -> void:
		pass

	func send(text: String) -> void:
		has_ended = _http.request(_url, _headers, HTTPClient.METHOD_POST, text) != OK

	func close() -> void:
		_http.cancel_request()
		_http.queue_free()

	func _on_completed(result: int, status: int, _head, body: PackedByteArray) -> void:
		has_ended = true
		if result == HTTPRequest.RESULT_SUCCESS:
			var text: String = body.get_string_from_utf8()
			frames.append(text if status == 200 else '{"error":' + text + "}")
		else:
			has_opened = result == HTTPRequest.RESULT_CONNECTION_ERROR


var _node: Node


func _init(node: Node) -> void:
	_node = node
	node.process_mode = Node.PROCESS_MODE_ALWAYS


func wire_for_stream(gateway, method: String):
	return Socket.new(gateway, method)


# WebSocketPeer discards the frames that come with the socket's end, as a lone reply does.
func wire_for_request(gateway, method: String):
	return Post.new(_node, gateway, method)


func seconds() -> float:
	return Time.get_ticks_msec() / 1000.0


func parse(text: String):
	return JSON.parse_string(text)


func write_file(path: String, text: String) -> int:
	var file: FileAccess = FileAccess.open(path, FileAccess.WRITE)
	if file == null:
		return FileAccess.get_open_error()
	file.store_string(text)
	file.close()
	return OK
