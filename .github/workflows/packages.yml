name: Packages

on:
  workflow_dispatch:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  freeze:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-22.04, torch: cpu }
          - { os: windows-latest, torch: cpu }
          - { os: windows-latest, torch: cu130 }
          - { os: macos-latest, torch: cpu }
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    env:
      QT_QPA_PLATFORM: offscreen
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - name: Install Qt's system libraries
        if: runner.os == 'Linux'
        run: sh packaging/system-libraries.sh
      - name: Build
        run: |
          python -m pip install uv
          python -m uv pip install --system --torch-backend ${{ matrix.torch }} ".[freeze]"
          python packaging/freeze.py
      - name: Run the frozen build
        run: python packaging/smoke.py dist/egoview/egoview
      - name: Pack for Linux
        if: runner.os == 'Linux'
        run: tar -C dist -czf dist/egoview-linux.tar.gz egoview
      - name: Pack for Windows
        if: runner.os == 'Windows'
        shell: pwsh
        run: |
          choco install innosetup --no-progress -y
          $version = python -c "from importlib.metadata import version; print(version('egoview'))"
          iscc "/DVersion=$version" "/DBuild=${{ matrix.torch }}" packaging\windows.iss
      - name: Pack for macOS
        if: runner.os == 'macOS'
        run: sh packaging/macos.sh
      - uses: actions/upload-artifact@v4
        with:
          name: egoview-${{ runner.os }}-${{ matrix.torch }}
          path: dist/egoview-*
          if-no-files-found: error
