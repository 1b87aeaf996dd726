#!/bin/sh
# Double-click this file on a Mac to start MT Workbook. It finds a Python, and runs start.py with it.
here=$(dirname "$0")

fail() {
  printf 'Press Enter to close. / Enterキーを押すと閉じます。'
  read -r _
  exit 1
}

# The python3 that comes with macOS is too old, and a newer one need not be on the PATH.
for python in python3 python /opt/homebrew/bin/python3 /usr/local/bin/python3 \
  /Library/Frameworks/Python.framework/Versions/3.*/bin/python3; do
  if "$python" -c "import tomllib" </dev/null >/dev/null 2>&1; then
    "$python" "$here/start.py" "$@" || fail
    exit 0
  fi
done

echo "MT Workbook needs Python 3.11 or newer, and found none that runs."
echo "Install it from https://www.python.org/downloads/ or ask your IT department. Then try again."
echo "Python 3.11以降が見つかりません。上のアドレスからインストールするか、情報システム部門に相談してください。"
fail
