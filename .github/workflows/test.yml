name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  everything:
    runs-on: ubuntu-latest
    container: python:3.14-bookworm
    steps:
      - uses: actions/checkout@v4
      - run: bash .ci/run

  tests:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
        python: ["3.14", "3.15"]
        resolution: [highest]
        include:
          - { os: ubuntu-latest, python: "3.14", resolution: lowest-direct }
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
      - run: python -m pip install uv
      - run: uv pip install --system --resolution ${{ matrix.resolution }} --editable ".[sql,dask,weights]"
      # The test tools come second, so that they are the newest and change nothing above.
      - run: uv pip install --system --editable ".[dev]"
      - run: python -m pytest -n auto --dist loadfile tests
      # The saved outputs are those of the newest pandas.
      - if: matrix.resolution == 'highest'
        run: python -m pytest --nbval --nbval-current-env notebooks
