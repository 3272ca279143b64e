# Checks a library of proofs on four machines. Copy it to .github/workflows/proofs.yml.
# It expects the proofs in proofs/, and reprove's sources as a submodule in tools/reprove.
name: proofs
on: [push, pull_request]
permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v4
        with:
          submodules: true
      - uses: actions/setup-go@v5
        with:
          go-version-file: tools/reprove/go.mod
          cache-dependency-path: tools/reprove/go.sum
      - name: Install reprove
        run: |
          make -C tools/reprove deb
          sudo apt-get update
          sudo apt-get install -y ./tools/reprove/dist/reprove_*.deb
      - name: Check the proofs
        run: reprove check --shard ${{ matrix.shard }}/4 --junit results.xml --certificate evidence proofs
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: shard-${{ matrix.shard }}
          path: |
            results.xml
            evidence
