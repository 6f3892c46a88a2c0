# A toolchain file: zig, as `scripts/setup.sh cross` installs it, compiles for SQL2SQLX_TRIPLE.
# scripts/targets.py has the triples.
list(APPEND CMAKE_TRY_COMPILE_PLATFORM_VARIABLES SQL2SQLX_TRIPLE)
string(REGEX MATCH "^[^-]+" CMAKE_SYSTEM_PROCESSOR "${SQL2SQLX_TRIPLE}")

get_filename_component(tools ${CMAKE_CURRENT_LIST_DIR}/../build/tools ABSOLUTE)
set(SQL2SQLX_SOURCES ${tools}/sources)
set(SQL2SQLX_ZONE_RULES ${tools}/zig/zone_rules.txt)
set(ZIG_HOME ${tools}/zig/home)
set(CMAKE_C_COMPILER ${tools}/zig/bin/zig-cc)
set(CMAKE_AR ${tools}/zig/bin/zig-ar CACHE FILEPATH "")
set(CMAKE_RANLIB ${tools}/zig/bin/zig-ranlib CACHE FILEPATH "")

# zig would add debugging data and UBSan. Fused multiplication would round differently on Arm.
set(CMAKE_C_FLAGS_INIT "--target=${SQL2SQLX_TRIPLE} -g0 -fno-sanitize=undefined -ffp-contract=off")
# So that CMake's probes link with the runtime that the build will use, which zig compiles once.
set(CMAKE_TRY_COMPILE_CONFIGURATION Release)
# zig's linker writes no such file.
set(CMAKE_LINK_DEPENDS_USE_LINKER OFF)

if(SQL2SQLX_TRIPLE MATCHES "-macos")
  set(CMAKE_SYSTEM_NAME Darwin)
  # CMake insists on one, though no library of ours is renamed as it is installed.
  set(CMAKE_INSTALL_NAME_TOOL false CACHE STRING "")
elseif(SQL2SQLX_TRIPLE MATCHES "-windows")
  set(CMAKE_SYSTEM_NAME Windows)
  set(CMAKE_RC_COMPILER ${tools}/zig/bin/zig-rc)
else()
  set(CMAKE_SYSTEM_NAME Linux)
endif()
