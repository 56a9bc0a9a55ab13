name: Agent files

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

jobs:
  skill-lsp:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0 # --since needs the merge base.
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - name: Install skill-lsp
        run: pip install "git+<repository URL>"
      - name: Check what this pull request changes
        if: github.event_name == 'pull_request'
        run: skill-lsp check --since "origin/$GITHUB_BASE_REF" --format github
      - name: Check all agent files
        if: github.event_name == 'push'
        run: skill-lsp check --format github
