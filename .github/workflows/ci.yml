name: ci

on:
  push:
    branches: ["**"]
  pull_request:

permissions:
  contents: read

jobs:
  checks:
    # A pull request from this repository has been checked already, when it was pushed.
    if: github.event_name == 'push' || github.event.pull_request.head.repo.full_name != github.repository
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v5

      - uses: ./.github/rust

      # `.ci/run` would fetch it with micromamba, which this image lacks.
      - name: Install actionlint
        run: |
          GOTOOLCHAIN=auto GOBIN="$RUNNER_TEMP/bin" go install github.com/rhysd/actionlint/cmd/actionlint@v1.7.12
          echo "$RUNNER_TEMP/bin" >> "$GITHUB_PATH"

      - uses: actions/cache/restore@v5
        id: builds
        with:
          path: |
            ~/.cargo/registry
            target
            .judge
          key: builds-${{ hashFiles('Cargo.lock') }}-${{ github.sha }}
          restore-keys: builds-${{ hashFiles('Cargo.lock') }}-

      - run: .ci/run

      - uses: actions/cache/save@v5
        if: ${{ !cancelled() && steps.builds.outcome == 'success' && steps.builds.outputs.cache-hit != 'true' }}
        with:
          path: |
            ~/.cargo/registry
            target
            .judge
          key: ${{ steps.builds.outputs.cache-primary-key }}

      - uses: actions/upload-artifact@v6
        if: failure()
        with:
          name: judge-report
          path: target/report.html
          if-no-files-found: ignore

  macos:
    if: github.event_name == 'push' || github.event.pull_request.head.repo.full_name != github.repository
    runs-on: macos-15
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5

      - uses: ./.github/rust

      - uses: actions/cache@v5
        with:
          path: |
            ~/.cargo/registry
            target
          key: macos-${{ hashFiles('Cargo.lock') }}

      # With `CI` set, a test would fail for the lack of a sandbox or of a toolchain.
      - run: env -u CI cargo test --locked --workspace --no-fail-fast
