name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  checks:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - uses: actions/cache@v4
        with:
          path: |
            ~/.cache/scpg
            ~/.cache/huggingface/hub
          key: downloads-${{ hashFiles('pyproject.toml') }}
      - run: .ci/run
        env:
          # The corpora's terms keep them off a hosted runner, so their tests are skipped there.
          SCPG_NO_SKIPS: ""
