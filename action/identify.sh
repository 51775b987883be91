#!/usr/bin/env bash
# Names the Action's own source, for the cache of its binary. hashFiles() sees only the workspace.
set -euo pipefail
cd "$GITHUB_ACTION_PATH"
digest=$(find . -type f \( -name '*.go' -o -name '*.py' -o -name '*.java' -o -name '*.properties' -o -name '*.txt' -o -name '*.json' -o -name 'go.*' \) \
  -not -path '*/testdata/*' -print0 | LC_ALL=C sort -z | xargs -0 cat | git hash-object --stdin)
echo "digest=$digest" >>"$GITHUB_OUTPUT"
