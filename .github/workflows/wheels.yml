# Builds one abi3 wheel for each system, and tries it there.
name: wheels

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  wheel:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, ubuntu-24.04-arm, macos-latest, macos-15-intel, windows-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - uses: PyO3/maturin-action@v1
        with:
          args: --release --out dist
          manylinux: auto
          rust-toolchain: stable
      - shell: bash
        run: |
          pip install dist/*.whl
          grundy pattern kayles
          python -c "import grundy; assert grundy.Game('nim').table(3).tolist() == [0, 1, 2, 3]"
      - uses: actions/upload-artifact@v4
        with:
          name: wheel-${{ matrix.os }}
          path: dist
