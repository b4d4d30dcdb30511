# With changesets on main, this opens a pull request that versions the packages. Merging that one publishes them.
name: Release

on:
  push:
    branches: [main]

permissions: {}

concurrency: ${{ github.workflow }}

env:
  TURBO_TELEMETRY_DISABLED: 1

jobs:
  release:
    runs-on: ubuntu-latest
    timeout-minutes: 40
    permissions:
      contents: write
      pull-requests: write
    steps:
      - uses: actions/checkout@v5
        with:
          # A changelog names the commit that added each changeset.
          fetch-depth: 0
      - uses: actions/setup-node@v5
        with:
          node-version: '26'
          package-manager-cache: false
      - run: sudo apt-get update -qq && sudo apt-get install -y -qq tmux
      - run: npm test
      - run: npm run check-packages
      - uses: changesets/action@v1
        with:
          version: npm run version-packages
          publish: npm run release
          commit: Version the packages
          title: Version the packages
        env:
          GITHUB_TOKEN: ${{ secrets.GITHUB_TOKEN }}
          NPM_TOKEN: ${{ secrets.NPM_TOKEN }}
