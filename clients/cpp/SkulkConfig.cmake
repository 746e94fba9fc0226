# SPDX-License-Identifier: Apache-2.0
# Gives Skulk::client, and Skulk::api: the messages and stubs of every service.
include("${CMAKE_CURRENT_LIST_DIR}/SkulkDependencies.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/SkulkTargets.cmake")
