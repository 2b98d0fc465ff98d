name: ci

on: [push, pull_request]

permissions:
  contents: read

jobs:
  checks:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5

      - name: Use the minimum Rust version
        run: |
          version=$(sed -n 's/^rust-version = "\(.*\)"/\1/p' Cargo.toml)
          rustup toolchain install "$version" --profile minimal --component clippy,rustfmt --target aarch64-apple-darwin
          rustup default "$version"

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

      - name: Check that macOS compiles
        run: cargo check --locked --target aarch64-apple-darwin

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
