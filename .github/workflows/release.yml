name: release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  binary:
    strategy:
      matrix:
        include:
          - { os: ubuntu-24.04, target: x86_64-unknown-linux-gnu, flags: -C target-feature=+crt-static -C relocation-model=static }
          - { os: ubuntu-24.04-arm, target: aarch64-unknown-linux-gnu, flags: -C target-feature=+crt-static -C relocation-model=static }
          # macOS has no static executables; these need only the system's own library.
          - { os: macos-15, target: aarch64-apple-darwin, flags: "" }
          - { os: macos-15, target: x86_64-apple-darwin, flags: "" }
    runs-on: ${{ matrix.os }}
    env:
      TARGET: ${{ matrix.target }}
    steps:
      - uses: actions/checkout@v5
      - run: rustup target add "$TARGET"
      - run: cargo test --locked --test gate
      - run: cargo build --locked --release --target "$TARGET"
        env:
          RUSTFLAGS: ${{ matrix.flags }}
      - run: tar -czf "shvet-$TARGET.tar.gz" README.md LICENSE-APACHE LICENSE-MIT -C "target/$TARGET/release" shvet
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: shvet-*.tar.gz

  package:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 20
      - run: wasm/build
      - run: npm pack ./wasm
      - uses: actions/upload-artifact@v4
        with:
          name: npm
          path: shvet-*.tgz

  publish:
    needs: [binary, package]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
      id-token: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          merge-multiple: true
      - run: sha256sum shvet-* > SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --generate-notes shvet-* SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
      # npm's trusted publishing needs npm 11, and no token.
      - uses: actions/setup-node@v5
        with:
          node-version: 24
      - run: npm publish ./shvet-*.tgz --access public
