# The installed tree goes whole into the bundle's Resources. It uses Homebrew's libraries, Qt among them.
set(CPACK_GENERATOR Bundle)
set(CPACK_BUNDLE_NAME "Manual Slop")
configure_file(macos/Info.plist.in Info.plist @ONLY)
set(CPACK_BUNDLE_PLIST "${CMAKE_CURRENT_BINARY_DIR}/Info.plist")
set(CPACK_BUNDLE_STARTUP_COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/macos/launch")
set(CPACK_BUNDLE_ICON "${CMAKE_CURRENT_BINARY_DIR}/icon.icns")

find_program(RSVG_CONVERT rsvg-convert REQUIRED)
add_custom_command(OUTPUT icon.icns
  COMMAND "${RSVG_CONVERT}" --width 512 --output icon.png "${CMAKE_CURRENT_SOURCE_DIR}/manual-slop.svg"
  COMMAND sips --setProperty format icns icon.png --out icon.icns
  DEPENDS manual-slop.svg)
add_custom_target(bundle_icon ALL DEPENDS icon.icns)
