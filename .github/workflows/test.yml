name: test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, windows-latest, macos-latest]
        node: ['20.19', 'lts/*']
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: ${{ matrix.node }}
          cache: npm
      - run: npm ci --no-audit --no-fund
      - run: npm start
      - if: runner.os == 'Linux'
        run: npm run lint && npm run typecheck
      - if: runner.os == 'Windows'
        run: node --test test/windows/installed.wine.mjs
        env:
          INSTALLED: ${{ github.workspace }}
      - run: npm test
      - run: npm run test:slow
