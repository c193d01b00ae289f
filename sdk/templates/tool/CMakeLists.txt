cmake_minimum_required(VERSION 3.16)
project(PLUGIN_NAME LANGUAGES CXX)

find_package(ManualSlopSDK 1 REQUIRED COMPONENTS cxx)
enable_testing()
manual_slop_add_plugin(PLUGIN_NAME SOURCES plugin.cpp)
