# SPDX-License-Identifier: Apache-2.0
# What SkulkMatch's warm() and find_cover() return: await the signal, or look at `outcome`.

signal finished(outcome)

# Null until then. It has the `answer` and the `error`, of which one is null.
var outcome = null
