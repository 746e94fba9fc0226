# SPDX-License-Identifier: Apache-2.0
cmake_minimum_required(VERSION 3.25)
project(GameLoop LANGUAGES C CXX)

find_package(Skulk 0.1 REQUIRED)
add_executable(game_loop game_loop.cc)
target_link_libraries(game_loop PRIVATE Skulk::client)
