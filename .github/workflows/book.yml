name: Test and publish

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

env:
  # Taken from the context, so that a fork's Binder buttons open the fork.
  BOOK_REPOSITORY: ${{ github.server_url }}/${{ github.repository }}
  # The runner has Chrome already.
  CHROMIUM: /usr/bin/google-chrome

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        python: ["3.13", "3.14", "3.15"]
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: ${{ matrix.python }}
          cache: pip
          cache-dependency-path: constraints.txt
      # Some tests compare the guide with the slides, which a fork is free to change.
      - run: ${{ github.event.repository.fork && 'make book' || 'bash .ci/run' }}
      - if: matrix.python == '3.15'
        uses: actions/upload-pages-artifact@v5
        with:
          path: _build/html

  # The README's commands for a machine without make. A failure here does not block publishing.
  other-systems:
    runs-on: ${{ matrix.system }}
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        system: [windows-latest, macos-latest]
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version-file: .python-version
          cache: pip
          cache-dependency-path: constraints.txt
      - run: python -m pip install -r requirements.txt
      - run: pytest --nbval

  publish:
    if: github.ref == 'refs/heads/main' && github.event_name != 'pull_request'
    needs: test
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    concurrency: pages
    environment:
      name: github-pages
      url: ${{ steps.pages.outputs.page_url }}
    steps:
      - id: pages
        uses: actions/deploy-pages@v5
