name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    runs-on: ubuntu-latest
    container:
      image: debian:12
      options: --privileged # the wheel is tried in a root of its own
    timeout-minutes: 90
    steps:
      - run: apt-get update && apt-get install -y --no-install-recommends ca-certificates git make
      - uses: actions/checkout@v4
      - run: make test-dist
      - uses: actions/upload-artifact@v4
        with:
          name: dist
          path: build/dist
      - uses: actions/upload-artifact@v4
        with:
          name: outcomes
          path: build/outcomes.json

  test:
    needs: build
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-latest, ubuntu-24.04-arm, macos-latest, macos-15-intel, windows-latest]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 20
    defaults:
      run:
        shell: bash
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - uses: actions/download-artifact@v4
        with:
          name: dist
          path: build/dist
      - uses: actions/download-artifact@v4
        with:
          name: outcomes
          path: build
      - run: pip install --no-index --find-links build/dist sql2sqlx
      - run: pip install --constraint scripts/requirements.txt pytest Jinja2 PyYAML
      - run: python -m pytest -q tests/systems
        env:
          SQL2SQLX: sql2sqlx

  homebrew:
    needs: build
    runs-on: macos-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - uses: actions/download-artifact@v4
        with:
          name: outcomes
          path: build
      - run: brew install cmake pkgconf jansson libyaml utf8proc quickjs
      - run: make CMAKE_FLAGS=-DSQL2SQLX_QUICKJS=REQUIRED
      - run: pip install --constraint scripts/requirements.txt . pytest Jinja2 PyYAML
      - name: Test the program of make, and the Python package of pip
        run: python -m pytest -q tests/systems

  publish:
    if: github.ref_type == 'tag'
    needs: [test, homebrew]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: dist
          path: dist
      - run: gh release create "$GITHUB_REF_NAME" dist/* --draft --repo "$GITHUB_REPOSITORY"
        env:
          GH_TOKEN: ${{ github.token }}
