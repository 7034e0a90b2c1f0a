name: CI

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
        os: [ubuntu-latest, windows-latest]
        node: [20, 22, 24]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: ${{ matrix.node }}
          cache: npm
      - run: npm ci --ignore-scripts
      - if: runner.os == 'Linux'
        run: npm run lint && npm run typecheck
      - if: runner.os == 'Windows'
        run: npm run test:windows
      - run: npm test
        env:
          # The runner's own is spelled with a short name, RUNNER~1, which git and Node expand differently.
          TEMP: ${{ runner.temp }}
          TMP: ${{ runner.temp }}
