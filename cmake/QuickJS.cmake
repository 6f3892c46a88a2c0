# The one optional dependency. Sets has_quickjs, and defines the target `quickjs` either way.
set(quickjs_home ${PROJECT_SOURCE_DIR}/build/tools/quickjs)
find_path(QUICKJS_INCLUDE quickjs.h HINTS ${quickjs_home}/include PATH_SUFFIXES quickjs)
find_library(QUICKJS_LIBRARY quickjs HINTS ${quickjs_home}/lib PATH_SUFFIXES quickjs)
add_library(quickjs INTERFACE)
set(has_quickjs OFF)

if(SQL2SQLX_QUICKJS AND QUICKJS_INCLUDE AND QUICKJS_LIBRARY)
  # It must be Bellard's, from 2025 on, and fit to go into our shared library.
  include(CheckCSourceCompiles)
  include(CMakePushCheckState)
  cmake_push_check_state(RESET)
  set(CMAKE_REQUIRED_INCLUDES ${QUICKJS_INCLUDE})
  set(CMAKE_REQUIRED_LIBRARIES ${QUICKJS_LIBRARY})
  set(CMAKE_REQUIRED_FLAGS "-fPIC")
  set(CMAKE_REQUIRED_LINK_OPTIONS -shared)
  string(MAKE_C_IDENTIFIER "usable ${QUICKJS_LIBRARY}" verdict)
  check_c_source_compiles("
    #include <quickjs.h>
    JSMallocState state;
    void (*recent)(JSContext *, JSPropertyEnum *, uint32_t) = JS_FreePropertyEnum;
    int main(void) { return !JS_NewRuntime(); }" ${verdict})
  cmake_pop_check_state()
  set(has_quickjs ${${verdict}})
endif()

if(has_quickjs)
  target_include_directories(quickjs SYSTEM INTERFACE ${QUICKJS_INCLUDE})
  target_compile_definitions(quickjs INTERFACE SQL2SQLX_HAS_QUICKJS)
  target_link_libraries(quickjs INTERFACE ${QUICKJS_LIBRARY} m ${CMAKE_DL_LIBS})
  if(NOT APPLE)
    # Our shared library must not export QuickJS to a program that has its own.
    target_link_options(quickjs INTERFACE LINKER:--exclude-libs,libquickjs.a)
  endif()
elseif(SQL2SQLX_QUICKJS STREQUAL "REQUIRED")
  message(FATAL_ERROR "QuickJS is required, and no usable one was found: see docs/compile.md")
endif()
