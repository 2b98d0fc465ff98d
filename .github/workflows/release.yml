name: release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  package:
    strategy:
      matrix:
        image: [ubuntu-24.04, ubuntu-24.04-arm, macos-15, macos-15-intel]
    runs-on: ${{ matrix.image }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5

      # The action and `cargo binstall` find a release by these two.
      - name: Check that Cargo.toml names this tag and this repository
        run: |
          for line in "version = \"${GITHUB_REF_NAME#v}\"" "repository = \"$GITHUB_SERVER_URL/$GITHUB_REPOSITORY\""; do
            grep -qxF "$line" Cargo.toml || { echo "::error::Cargo.toml must have the line $line"; exit 1; }
          done

      - uses: ./.github/rust

      - run: .ci/package "$RUNNER_TEMP/release"

      - name: Judge the sample with the packaged binary
        working-directory: ${{ runner.temp }}
        run: |
          tar -xzf release/judge-*.tar.gz judge
          ./judge init sample
          ./judge -C sample

      - uses: actions/upload-artifact@v6
        with:
          name: ${{ matrix.image }}
          path: ${{ runner.temp }}/release
          if-no-files-found: error

  publish:
    needs: package
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v5

      - uses: actions/download-artifact@v7
        with:
          path: release
          merge-multiple: true

      - name: Publish the files, with this version's part of the changelog
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          (cd release && sha256sum --check ./*.sha256)
          awk -v version="${GITHUB_REF_NAME#v}" '/^## / { wanted = $2 == version; next } wanted' CHANGELOG.md > notes.md
          gh release create "$GITHUB_REF_NAME" release/* --verify-tag --title "$GITHUB_REF_NAME" --notes-file notes.md
