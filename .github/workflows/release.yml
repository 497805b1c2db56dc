# Builds the installers for a tag, and attaches them to a draft release. None has a certificate: the macOS app is
# signed ad hoc, without which Apple silicon calls it damaged.
# Tried: the Linux job's commands, by hand on Debian 12. Not tried: macOS, Windows, and this file on GitHub.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  package:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { system: ubuntu-24.04, bundle: deb, ending: deb }
          - { system: macos-latest, bundle: dmg, ending: dmg }
          - { system: windows-latest, bundle: nsis, ending: exe }
    runs-on: ${{ matrix.system }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: rustup update stable --no-self-update
      - if: runner.os == 'Linux'
        run: scripts/setup
      - run: scripts/package ${{ matrix.bundle }}
        env:
          FATHOM_PYTHON: python
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.bundle }}
          path: target/release/bundle/${{ matrix.bundle }}/*.${{ matrix.ending }}
          if-no-files-found: error

  draft:
    needs: package
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          path: installers
          merge-multiple: true
      - run: >
          gh release create "$GITHUB_REF_NAME" installers/* --repo "$GITHUB_REPOSITORY" --draft
          --notes "The Linux package has been tried. The macOS and Windows installers have not, and none has a certificate. The Linux package needs Ubuntu 24.04, Debian 13 or later."
        env:
          GH_TOKEN: ${{ github.token }}
