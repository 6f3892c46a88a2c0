# What no build can do without. All that is missing is named at once, with the way to get it.
if(WIN32)
  message(FATAL_ERROR "sql2sqlx cannot be built on Windows. Install its wheel, which `make dist` "
                      "builds on Linux: see docs/install.md")
endif()

find_package(Threads REQUIRED)
find_package(Iconv REQUIRED)
find_package(PkgConfig QUIET)

set(missing "")
if(PKG_CONFIG_FOUND)
  pkg_check_modules(JANSSON QUIET IMPORTED_TARGET jansson>=2.10)
  pkg_check_modules(YAML QUIET IMPORTED_TARGET yaml-0.1)
  pkg_check_modules(UTF8PROC QUIET IMPORTED_TARGET libutf8proc)
  if(NOT JANSSON_FOUND)
    list(APPEND missing "Jansson 2.10 or later")
  endif()
  if(NOT YAML_FOUND)
    list(APPEND missing libyaml)
  endif()
  if(NOT UTF8PROC_FOUND)
    list(APPEND missing utf8proc)
  endif()
else()
  list(APPEND missing pkg-config)
endif()

if(missing)
  list(JOIN missing " and " missing)
  message(FATAL_ERROR
    "sql2sqlx cannot be built without ${missing}. Install what it needs, then try again:\n"
    "  Debian, Ubuntu: sudo apt-get install pkg-config libjansson-dev libyaml-dev libutf8proc-dev\n"
    "  Fedora:         sudo dnf install pkgconf jansson-devel libyaml-devel utf8proc-devel\n"
    "  macOS:          brew install pkgconf jansson libyaml utf8proc quickjs\n")
endif()

set(packaged_libraries PkgConfig::JANSSON PkgConfig::YAML PkgConfig::UTF8PROC)
