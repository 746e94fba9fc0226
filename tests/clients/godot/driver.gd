# Drives SkulkMatch for tests/system/libraries. Its commands come from driver.py.
extends SceneTree

const JsonWriter = preload("res://addons/skulk/json_writer.gd")


# As Godot 4's sockets do, it loses the frames that come together with the close.
class LossyEngine:
	extends "res://addons/skulk/engine_3.gd"

	class LossySocket:
		extends "res://addons/skulk/engine_3.gd".Socket

		func _init(gateway, method).(gateway, method):
			pass

		func poll():
			.poll()
			if close_code != 0:
				frames.clear()

	func _init(node).(node):
		pass

	func wire(gateway, method):
		return LossySocket.new(gateway, method)


var commands = StreamPeerTCP.new()
var skulk
var warming


func _initialize():
	Engine.target_fps = 250
	commands.connect_to_host("127.0.0.1", int(OS.get_environment("COMMAND_PORT")))


func _idle(_delta):
	if commands.get_status() in [StreamPeerTCP.STATUS_NONE, StreamPeerTCP.STATUS_ERROR]:
		quit(1)
	while commands.get_status() == commands.STATUS_CONNECTED and commands.get_available_bytes() > 0:
		var command = commands.get_var()
		if command == null:
			quit()
			return
		var result = call("do_" + command.keys()[0], command.values()[0])
		if result is Dictionary:
			answer(result)
		else:
			result.connect("finished", self, "answer")


func answer(result):
	commands.put_data((JsonWriter.write(result) + "\n").to_utf8())


func do_open(options):
	if skulk != null:
		skulk.free()
	skulk = SkulkMatch.new()
	if options.get("lossy"):
		skulk._engine = LossyEngine.new(skulk)
	root.add_child(skulk)
	skulk.match_id = options.get("matchId", "")
	skulk.token = options.get("token", "")
	skulk.kept_ticks = options.get("keptTicks", skulk.kept_ticks)
	skulk.silence_seconds = options.get("silenceSeconds", skulk.silence_seconds)
	if options.has("rootCertificate"):
		skulk.root_certificate = X509Certificate.new()
		skulk.root_certificate.load(options.rootCertificate)
	var level = options.get("definition", options.get("levelId"))
	if skulk.open(options.address, level) == OK:
		return {}
	return {"thrown": skulk.latest(0).error.message}


func do_close(_nothing):
	if skulk != null:
		skulk.close()
	return {}


func do_send(request):
	return {"tick": skulk.send(request)}


func do_warm(sample):
	warming = skulk.warm(sample)
	return {}


func do_warmed(_nothing):
	return {"outcome": warming.outcome}


func do_save(path):
	return {} if skulk.save(path) == OK else {"thrown": path}


func do_latest(time):
	return skulk.latest(time)


func do_position(question):
	return {"position": skulk.position(question.id, question.time)}


func do_cover(question):
	return skulk.find_cover(question)


func do_write(value):
	return {"written": value}
