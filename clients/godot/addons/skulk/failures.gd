# SPDX-License-Identifier: Apache-2.0
# What the error that ended a call says about trying again.

const PASSING_CODES = ["ABORTED", "CANCELLED", "DEADLINE_EXCEEDED", "UNAVAILABLE"]
const OVERLOAD_ENDINGS = ["again later", "try again", "slow down", "Threadpool Exhausted"]


# Whether the same request may succeed later.
static func may_pass(error: Dictionary) -> bool:
	return error["code"] in PASSING_CODES or is_overload(error)


# The code is also that of a request past a limit. The API promises the endings.
static func is_overload(error: Dictionary) -> bool:
	for ending in OVERLOAD_ENDINGS:
		if error["message"].ends_with(ending):
			return error["code"] == "RESOURCE_EXHAUSTED"
	return false


# Whether the server ended a stream only for its age, which is no fault.
static func is_shed(error: Dictionary) -> bool:
	return error["message"].begins_with("the stream has reached its age")
