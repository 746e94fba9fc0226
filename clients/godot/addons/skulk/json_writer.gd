# SPDX-License-Identifier: Apache-2.0
# Writes JSON whose numbers read back exactly. Godot 3's own keeps six decimals, and neither
# version's escapes every control character or knows a Vector2 for a point.

const LARGEST_EXACT_INTEGER = 9007199254740992


static func write(value) -> String:
	if value is float:
		return _number(value)
	if value is Vector2:
		return '{"x":' + _number(value.x) + ',"y":' + _number(value.y) + "}"
	if value is Dictionary:
		var members: Array = []
		for key in value:
			members.append(_string(str(key)) + ":" + write(value[key]))
		return "{" + join(members) + "}"
	if value is bool:
		return "true" if value else "false"
	if value is int and abs(value) < LARGEST_EXACT_INTEGER:
		return str(value)
	# The packed arrays follow Array.
	if typeof(value) >= TYPE_ARRAY:
		var items: Array = []
		for item in value:
			items.append(write(item))
		return "[" + join(items) + "]"
	# If a string is out of place, the server names the field.
	return "null" if value == null else _string(str(value))


# With commas. Each `+=` would copy all so far, and the two Godots share no join.
static func join(texts: Array) -> String:
	return "" if texts.size() == 0 else ("%s" + ",%s".repeat(texts.size() - 1)) % texts


static func _string(text: String) -> String:
	if not text.is_valid_identifier():
		text = text.replace("\\", "\\\\").replace('"', '\\"')
		if text.strip_escapes() != text:
			for code in range(1, 32):
				text = text.replace(char(code), "\\u%04x" % code)
	return '"' + text + '"'


static func _number(value: float) -> String:
	if is_nan(value):
		return '"NaN"'
	var size: float = abs(value)
	# Godot cannot print much more, and the server refuses much less.
	if size > 1e200:
		return '"Infinity"' if value > 0 else '"-Infinity"'
	if size < LARGEST_EXACT_INTEGER and value == floor(value):
		return str(int(value))
	if size < 1e7 and round(value * 1e6) / 1e6 == value:
		return ("%.6f" % value).rstrip("0")
	# Godot 3 prints at most 16 decimals, and it takes 17 digits.
	return "%.16f" % value if size >= 1 else _fraction(value)


# Scales it to a whole number of 18 digits, as a sum of two doubles (Dekker's exact product).
static func _fraction(value: float) -> String:
	var exponent: int = 17 - int(floor(log(abs(value)) / log(10.0)))
	var high: float = value
	var low: float = 0.0
	for done in range(0, exponent, 7):
		# Up to 26 bits, so that it needs no splitting.
		var factor: float = round(pow(10.0, min(exponent - done, 7)))
		var spread: float = high * 134217729.0
		var upper: float = spread - (spread - high)
		var product: float = high * factor
		low = low * factor + ((upper * factor - product) + (high - upper) * factor)
		high = product
	return str(int(high) + int(round(low))) + "e-" + str(exponent)
