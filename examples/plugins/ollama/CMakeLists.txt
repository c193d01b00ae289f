cmake_minimum_required(VERSION 3.16)
project(ollama-native LANGUAGES CXX)

find_package(ManualSlopSDK 1 REQUIRED COMPONENTS cxx)
enable_testing()
manual_slop_add_plugin(ollama-native SOURCES plugin.cpp STREAM reply.ndjson)
