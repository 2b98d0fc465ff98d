name: rust
description: Uses the oldest Rust that Cargo.toml allows.

runs:
  using: composite
  steps:
    - shell: bash
      run: |
        version=$(sed -n 's/^rust-version = "\(.*\)"/\1/p' Cargo.toml)
        rustup toolchain install "$version" --profile minimal --no-self-update \
          --component clippy,rustfmt --target aarch64-apple-darwin
        rustup default "$version"
