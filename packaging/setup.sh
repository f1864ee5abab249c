#!/bin/sh
# Sets egoview up on Linux or macOS, then runs it: `sh packaging/setup.sh demo`, or `... test` for the checks.
set -eu

sh "$(dirname "$0")/system-libraries.sh"
exec python3 "$(dirname "$0")/bootstrap.py" "$@"
