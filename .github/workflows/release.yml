name: release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

env:
  # dist reads the address of the downloads from the manifest, so a fork's installers fetch the fork's archives.
  NAME_REPOSITORY: s|^readme = .*|join "\n", $&, map qq($_ = "$ENV{GITHUB_SERVER_URL}/$ENV{GITHUB_REPOSITORY}"), qw(repository homepage)|e

jobs:
  binary:
    strategy:
      matrix:
        include:
          - { os: ubuntu-24.04, target: x86_64-unknown-linux-musl, flags: -C relocation-model=static }
          - { os: ubuntu-24.04-arm, target: aarch64-unknown-linux-musl, flags: -C relocation-model=static }
          # macOS has no static executables; these need only the system's own library.
          - { os: macos-15, target: aarch64-apple-darwin, flags: "" }
          - { os: macos-15-intel, target: x86_64-apple-darwin, flags: "" }
    runs-on: ${{ matrix.os }}
    env:
      TARGET: ${{ matrix.target }}
    steps:
      - uses: actions/checkout@v5
      - run: cargo test --locked --test gate
      - run: rustup target add "$TARGET"
      - run: cargo install --locked cargo-dist@0.33.0
      - run: perl -pi -e "$NAME_REPOSITORY" Cargo.toml
      - run: dist build --tag "$GITHUB_REF_NAME" --artifacts local --target "$TARGET" --output-format json > manifest.json
        env:
          RUSTFLAGS: ${{ matrix.flags }}
      # The installers take the checksums from these.
      - run: mv manifest.json "target/distrib/$TARGET-dist-manifest.json"
      - run: pipx run cibuildwheel python --output-dir target/distrib
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: target/distrib/*.*

  package:
    needs: binary
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 20
      - uses: actions/download-artifact@v5
        with:
          path: target/distrib
          merge-multiple: true
      - run: cargo install --locked cargo-dist@0.33.0
      - run: perl -pi -e "$NAME_REPOSITORY" Cargo.toml
      - run: wasm/build
      - run: .ci/pack-npm target/distrib target/distrib/shvet-*.tar.gz
      - run: dist build --tag "$GITHUB_REF_NAME" --artifacts global
      - uses: actions/upload-artifact@v4
        with:
          name: release
          path: target/distrib/*.*

  publish:
    needs: package
    runs-on: ubuntu-24.04
    permissions:
      contents: write
      id-token: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          name: release
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --generate-notes shvet-* shvet.rb sha256.sum
        env:
          GH_TOKEN: ${{ github.token }}
      # npm's trusted publishing needs npm 11, and no token. The binaries go first, so that `shvet` never lacks them.
      - uses: actions/setup-node@v5
        with:
          node-version: 24
      - run: for package in ./shvet-[a-z]*.tgz ./shvet-[0-9]*.tgz; do npm publish "$package" --access public; done
      - run: mkdir dist && mv ./*.whl dist
      - uses: pypa/gh-action-pypi-publish@release/v1
