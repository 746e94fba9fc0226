# SPDX-License-Identifier: Apache-2.0
find_package(Threads REQUIRED)
# gRPC's config file needs Protobuf found first, and Debian has no config file for that.
if(NOT TARGET protobuf::libprotobuf)
  find_package(Protobuf CONFIG QUIET)
endif()
if(NOT TARGET protobuf::libprotobuf)
  find_package(Protobuf MODULE REQUIRED)
endif()
if(NOT TARGET gRPC::grpc++)
  find_package(gRPC CONFIG REQUIRED)
endif()
