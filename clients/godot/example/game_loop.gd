# SPDX-License-Identifier: Apache-2.0
# A guard walks down the warehouse, and a thief keeps out of its sight.
extends Node

var skulk: SkulkMatch = SkulkMatch.new()
var guard: Dictionary = {"id": "guard", "velocity": Vector2(0, 1.5), "pace": 1.5}
var thief: Dictionary = {"id": "thief", "position": Vector2(16, 7.5), "speed": 3, "radius": 0.3}
var time: float = 0.0
var warming


func _ready() -> void:
	add_child(skulk)
	if skulk.open(OS.get_environment("SKULK_GATEWAY"), OS.get_environment("LEVEL_ID")) != OK:
		get_tree().quit(2)
	warming = skulk.warm({"observers": [guard], "npcs": [thief]})


func _physics_process(delta: float) -> void:
	var latest: Dictionary = skulk.latest(time)
	if latest.error != null:
		printerr(latest.error.message)
	# The loading screen.
	if warming.outcome == null:
		return
	var place = skulk.position("thief", time)
	if place != null:
		thief.position = place
	guard["position"] = Vector2(9.5, 3 + 1.5 * time)
	skulk.send({"time": time, "stepSeconds": delta, "observers": [guard], "npcs": [thief]})
	# This game's clock stands still while it has no answer to go by.
	if latest.answer != null and not latest.expired:
		time += delta
	if time > 5:
		skulk.save("user://match.json")
		print("The thief ends at ", thief.position)
		get_tree().quit()
