# Finds out that a library update will break the course before a reader does. Publishes nothing.
# On a fork, GitHub keeps a schedule off until it is enabled on the Actions tab.
name: Newest dependencies

on:
  schedule:
    - cron: "17 5 * * 1"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version-file: .python-version
      - run: make lock UPGRADE=--upgrade
      - run: git diff constraints.txt
      - run: make test book
