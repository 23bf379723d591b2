name: test

on:
  push:
    branches: [main]
  pull_request:
  workflow_call:

permissions:
  contents: read

jobs:
  linux:
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version: 1.26.x
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - name: Let the e2e tests make their network namespace
        run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - run: .ci/run

  macos:
    runs-on: macos-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version: 1.26.x
      - run: make test demo

  windows:
    runs-on: windows-latest
    timeout-minutes: 30
    defaults:
      run:
        shell: bash
    steps:
      - name: Keep the fixtures' line ends
        run: git config --global core.autocrlf false
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version: 1.26.x
      - name: Test all but the command's scripts, which need a Unix PATH
        run: go list ./... | grep -v /cmd/coco | xargs go test
      - name: Install, save and uninstall in a scratch repository
        run: |
          go install ./cmd/coco
          git init "$RUNNER_TEMP/scratch"
          cd "$RUNNER_TEMP/scratch"
          git config user.name CI
          git config user.email ci@example.com
          git commit --allow-empty -m Start
          coco install --agent claude
          echo work >work.txt
          coco checkpoint
          coco uninstall
