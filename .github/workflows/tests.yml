name: Tests

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

jobs:
  tests:
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-latest, macos-latest, windows-latest]
        python: ["3.11", "3.14"]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - run: python -m pip install --editable ".[dev]"
      # Neovim is not installed here, and with CI set its tests would fail and not skip.
      - run: python -m pytest --numprocesses auto --dist worksteal
        env:
          CI: ""
      - run: npm ci --ignore-scripts
        working-directory: client-vscode
      - run: npm run test:unit
        working-directory: client-vscode

  lint:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - run: make lint lint-vscode test-install
