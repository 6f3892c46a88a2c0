#!/bin/sh
# Stands in for the program, so that a test runs $ARM64_PROGRAM with Debian's C library for Arm.
exec qemu-aarch64 -L "${0%/*}/../../build/tools/arm64-root" "${ARM64_PROGRAM:?}" "$@"
