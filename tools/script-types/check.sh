#!/bin/sh
# Type-checks apps_script/*.js against Google's types. Needs Node and npm.
set -eu
cd "$(dirname "$0")"
npm install --no-package-lock --no-audit --no-fund --prefer-offline --loglevel=error >/dev/null
exec node_modules/.bin/tsc --project .
