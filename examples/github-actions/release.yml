# Builds, signs and publishes firmware for each version tag. Copy it to .github/workflows/.
#
# Once, on a machine that you trust, in a project that has leafsign in its package-lock.json:
#
#   npx leafsign keygen release
#   base64 < release.key | gh secret set LEAFSIGN_KEY --env release
#
# Commit release.pub, and keep release.key offline. The default scheme is stateless, as it must be: a
# secret cannot record which one-time keys have signed. Give the environment "release" required
# reviewers, and limit it to tags, as whoever can run a job in it can read the key.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  # The build runs in a job of its own, so that its tools never share a machine with the key.
  build:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - run: make app.bin
      - uses: actions/upload-artifact@v5
        with:
          name: firmware
          path: app.bin
          if-no-files-found: error

  sign:
    needs: build
    runs-on: ubuntu-latest
    environment: release
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - run: npm ci --ignore-scripts
      - uses: actions/download-artifact@v5
        with:
          name: firmware
      # The run number starts again if this file is renamed, and devices refuse a counter that falls.
      - name: Sign
        env:
          LEAFSIGN_KEY: ${{ secrets.LEAFSIGN_KEY }}
        run: npx --no -- leafsign sign app.bin --key env:LEAFSIGN_KEY --release "$GITHUB_REF_NAME" --counter "$GITHUB_RUN_NUMBER"
      - name: Check against the committed public key
        run: npx --no -- leafsign verify app.bin --pub release.pub
      - name: Publish
        env:
          GH_TOKEN: ${{ github.token }}
        run: gh release create "$GITHUB_REF_NAME" app.bin app.bin.sig --verify-tag --generate-notes
