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


func _init(node: Node) -> void:
	node.process_mode = Node.PROCESS_MODE_ALWAYS


func wire(gateway, method: String):
	return Socket.new(gateway, method)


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
