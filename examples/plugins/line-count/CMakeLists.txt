cmake_minimum_required(VERSION 3.16)
project(line-count LANGUAGES C)

find_package(ManualSlopSDK 1 REQUIRED)
enable_testing()
manual_slop_add_plugin(line-count SOURCES plugin.c)
