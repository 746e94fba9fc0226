# SPDX-License-Identifier: Apache-2.0
# All that is particular to Godot 3. A project in Godot 4 has no use for this file.


class Socket:
	var has_opened: bool = false
	var has_ended: bool = false
	var close_code: int = 0
	var frames: Array = []
	var _client: WebSocketClient = WebSocketClient.new()

	func _init(gateway, method: String) -> void:
		_client.set_buffers(gateway.MOST_REPLY_KIB, 64, gateway.MOST_REQUEST_KIB, 64)
		_client.trusted_ssl_certificate = gateway.root_certificate
		# By signals, for frames that come with the socket's end are gone once poll() returns.
		_client.connect("connection_established", self, "_on_open")
		_client.connect("data_received", self, "_on_frame")
		_client.connect("server_close_request", self, "_on_close")
		has_ended = _client.connect_to_url(gateway.url("ws", method), gateway.protocols()) != OK

	func poll() -> void:
		_client.poll()
		has_ended = _client.get_connection_status() == WebSocketClient.CONNECTION_DISCONNECTED

	func send(text: String) -> void:
		_client.get_peer(1).put_packet(text.to_utf8())

	func close() -> void:
		_client.disconnect_from_host()

	func _on_open(_protocol: String) -> void:
		has_opened = true
		_client.get_peer(1).set_write_mode(WebSocketPeer.WRITE_MODE_TEXT)
		_client.get_peer(1).set_no_delay(true)

	func _on_frame() -> void:
		frames.append(_client.get_peer(1).get_packet().get_string_from_utf8())

	func _on_close(code: int, _reason: String) -> void:
		close_code = code


func _init(node: Node) -> void:
	node.pause_mode = Node.PAUSE_MODE_PROCESS


func wire(gateway, method: String):
	return Socket.new(gateway, method)


func seconds() -> float:
	return OS.get_ticks_msec() / 1000.0


func parse(text: String):
	return JSON.parse(text).result


func write_file(path: String, text: String) -> int:
	var file: File = File.new()
	var error: int = file.open(path, File.WRITE)
	if error == OK:
		file.store_string(text)
		file.close()
	return error
