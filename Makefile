# The front door. CMake does the building, and scripts/setup.sh installs what is missing.
MAKEFLAGS += --no-print-directory
JOBS ?= $(shell getconf _NPROCESSORS_ONLN)
VENV := build/tools/venv/bin
C_FILES = $(wildcard include/*.h src/*/*.[ch] src/*/*/*.[ch] src/base/os/*/*.[ch] tests/*/*.[ch] packaging/*/*.[ch] examples/*/*.c)
WINDOWS_FILES = $(wildcard src/base/os/windows/*.c)
FUZZ_TARGETS ?= $(notdir $(wildcard tests/fuzz/corpus/*))
FUZZ_SECONDS ?= 900
# `make sanitize` runs every Nth end-to-end test under ASan.
ONE_IN ?= 1
# How many steps clang-tidy's analyser may take in a function. Its own default is 225000, and six times as slow.
ANALYSER_STEPS ?= 10000
# The analyser learns from assertions what cannot happen, so they stay in.
TIDY_FLAGS = --quiet $(addprefix --extra-arg=,-UNDEBUG -Xclang -analyzer-config -Xclang max-nodes=$(ANALYSER_STEPS))

# $(call build,FOLDER,CMAKE_FLAGS,BUILD_FLAGS)
define build
	@cmake -S . -B $(1) -DCMAKE_RULE_MESSAGES=OFF $(2) $(CMAKE_FLAGS) > /dev/null
	@cmake --build $(1) --parallel $(JOBS) $(3)
endef

# $(call run_tests,FOLDER,PYTEST_ARGUMENTS)
define run_tests
	cd $(1) && ctest --output-on-failure
	SQL2SQLX=$(abspath $(1))/sql2sqlx $(VENV)/pytest -q -n $(JOBS) $(2)
endef

# What any build of the program must pass. The wheel's own tests need its system's Python.
PROGRAM_TESTS := tests/test_corpus.py tests/test_writes.py tests/test_output.py \
    $(filter-out %/test_shell.py %/test_wheel.py,$(wildcard tests/systems/test_*.py))

# $(call run_under_qemu,FOLDER,PYTEST_ARGUMENTS)
define run_under_qemu
	ARM64_PROGRAM=$(abspath $(1))/sql2sqlx SQL2SQLX=$(abspath tests/dist/under_qemu.sh) \
	    $(VENV)/pytest -q -n $(JOBS) $(2) $(PROGRAM_TESTS)
endef

# $(call run_under_wine,FOLDER,PYTEST_ARGUMENTS)
define run_under_wine
	SQL2SQLX_EXE=$(abspath $(1))/sql2sqlx.exe tests/windows/with_wine.sh \
	    $(VENV)/pytest -q -n $(JOBS) $(2) $(PROGRAM_TESTS) tests/windows
endef

.PHONY: all release demo cross dist deb test test-airflow test-terraform test-zetasql test-install \
    test-dist test-dist-short snapshots sanitize fuzz-replay fuzz bench bench-growth bench-compile bench-history bench-lint \
    test-wine outcomes lint format clean

all:
	@scripts/setup.sh build
	$(call build,build)

# As `all`, and then again with what GCC has learnt from some runs of that.
release:
	@scripts/setup.sh build
	$(call build,build/release,-DSQL2SQLX_PROFILE=record,--target sql2sqlx)
	find build/release -name '*.gcda' -delete
	python3 bench/train.py build/release/sql2sqlx
	$(call build,build/release,-DSQL2SQLX_PROFILE=use)

demo: all
	build/sql2sqlx examples/shop -o build/demo/definitions --init-project --overwrite \
	    --default-project acme-shop --default-dataset mart --order flow
	@echo "The Dataform project is in build/demo. Here is one action:"; echo
	@cat build/demo/definitions/marts/daily_sales.sqlx

# TARGETS names those of scripts/targets.py to build, if not all.
cross:
	@scripts/setup.sh cross
	@python3 scripts/cross.py $(TARGETS)

dist:
	@scripts/setup.sh cross
	@build/tools/zig/bin/python scripts/dist.py $(TARGETS)

deb: all
	@scripts/setup.sh deb
	cd build && cpack

test:
	@scripts/setup.sh test
	$(call build,build,-DSQL2SQLX_TESTS=ON)
	$(call run_tests,build)

test-airflow: all
	@scripts/setup.sh test-airflow
	SQL2SQLX=$(abspath build)/sql2sqlx $(VENV)/pytest -q tests/real_airflow

test-terraform: all
	@scripts/setup.sh test-terraform
	SQL2SQLX=$(abspath build)/sql2sqlx $(VENV)/pytest -q tests/real_terraform

test-zetasql:
	@scripts/setup.sh test-zetasql
	$(call build,build,-DSQL2SQLX_TESTS=ON)
	SQL2SQLX=$(abspath build)/sql2sqlx $(VENV)/pytest -q tests/zetasql

test-install: all
	@scripts/setup.sh test-install
	SQL2SQLX=$(abspath build)/sql2sqlx $(VENV)/pytest -q tests/install

# What this machine's program prints and writes, for tests/systems to compare others with.
outcomes: all
	@scripts/setup.sh outcomes
	cd tests && ../$(VENV)/python -m systems.outcomes

test-wine: outcomes
	@scripts/setup.sh test-wine
	@$(MAKE) cross TARGETS=windows-x86_64
	$(call run_under_wine,build/cross/windows-x86_64)

test-dist: outcomes dist
	@scripts/setup.sh test-dist
	$(VENV)/pytest -q tests/dist
	tests/dist/try_wheel.sh linux-x86_64
	$(call run_under_qemu,build/cross/linux-arm64-release)
	$(call run_under_wine,build/cross/windows-x86_64-release,tests/systems/test_shell.py)
	tests/windows/with_wine.sh tests/dist/try_wheel.sh windows-x86_64

test-dist-short: outcomes
	@scripts/setup.sh test-dist-short
	@$(MAKE) cross TARGETS="linux-arm64 windows-x86_64"
	$(call run_under_qemu,build/cross/linux-arm64,--one-in=10)
	$(call run_under_wine,build/cross/windows-x86_64,--one-in=8)

snapshots: all
	@scripts/setup.sh test
	$(VENV)/python scripts/write_schemas.py
	$(VENV)/pytest -q tests/test_corpus.py tests/test_codes.py tests/test_docs.py --update

sanitize:
	@scripts/setup.sh test
	$(call build,build/asan,-DSQL2SQLX_TESTS=ON -DSQL2SQLX_SANITIZE=address+undefined)
	$(call run_tests,build/asan,-m 'not large' --one-in=$(ONE_IN))
	$(call build,build/tsan,-DSQL2SQLX_TESTS=ON -DSQL2SQLX_SANITIZE=thread)
	$(call run_tests,build/tsan,-m threads)

fuzz-replay:
	@scripts/setup.sh fuzz
	$(call build,build/fuzz,-DCMAKE_C_COMPILER=clang -DSQL2SQLX_FUZZ=ON \
	    -DSQL2SQLX_SANITIZE=address+undefined,--target fuzzers)
	cd build/fuzz && ctest --output-on-failure

# What a run learns stays in build/fuzz/corpus, and an input that fails lands in build/fuzz.
fuzz: fuzz-replay
	for name in $(FUZZ_TARGETS); do \
	    mkdir -p build/fuzz/corpus/$$name && \
	    build/fuzz/tests/fuzz/fuzz_$$name -max_total_time=$(FUZZ_SECONDS) -max_len=2048 -timeout=60 \
	        -dict=tests/fuzz/$$name.dict -artifact_prefix=build/fuzz/$$name- \
	        build/fuzz/corpus/$$name tests/fuzz/corpus/$$name || exit; \
	done

# FOLDERS names SQL of your own to time as well.
bench: release
	@scripts/setup.sh bench
	$(VENV)/python bench/convert.py --program build/release/sql2sqlx $(BENCH_FLAGS) $(FOLDERS)
	@echo
	$(VENV)/python bench/growth.py --program build/release/sql2sqlx

# SHAPES names those of bench/growth_shapes.py to measure, if not all.
bench-growth: all
	@scripts/setup.sh bench
	$(VENV)/python bench/growth.py $(SHAPES)

bench-compile: release
	@scripts/setup.sh test
	$(VENV)/python bench/compile.py --program build/release/sql2sqlx

# PROJECTS names Dataform projects of your own to time as well.
bench-lint: all
	@scripts/setup.sh bench-lint
	build/tools/sqlglot/bin/python bench/lint.py $(BENCH_FLAGS) $(PROJECTS)

bench-history: all
	python3 bench/history.py

lint:
	@scripts/setup.sh lint
	@cmake -S . -B build/lint -DSQL2SQLX_TESTS=ON -DSQL2SQLX_FUZZ=ON > /dev/null
	@clang-format --dry-run --Werror $(C_FILES)
	@printf '%s\n' $(filter-out $(WINDOWS_FILES),$(filter %.c,$(C_FILES))) | \
	    xargs -P $(JOBS) -n 1 clang-tidy -p build/lint $(TIDY_FLAGS)
	@printf '%s\n' $(WINDOWS_FILES) | xargs -P $(JOBS) -I {} clang-tidy $(TIDY_FLAGS) {} -- -std=c11 -Isrc \
	    --target=x86_64-w64-mingw32 -D_UCRT -D_WIN32_WINNT=0x0A00 -nostdlibinc \
	    -isystem build/tools/zig/home/lib/libc/include/any-windows-any
	$(VENV)/python scripts/check_includes.py
	$(VENV)/ruff format --check .
	$(VENV)/ruff check .
	$(VENV)/mypy
	scripts/lint_web.sh
	build/tools/actionlint/bin/actionlint .github/workflows/*.yml
	shellcheck scripts/*.sh tests/*/*.sh examples/*.sh .ci/run packaging/manual/template.bash

format:
	@scripts/setup.sh lint
	@clang-format -i $(C_FILES)
	$(VENV)/ruff format .
	scripts/lint_web.sh --format

clean:
	rm -rf build
