#!/usr/bin/env bash
# Posts a report on the pull request, or updates the comment that an earlier run posted.
set -euo pipefail
number=$(jq -r '.pull_request.number // empty' "$GITHUB_EVENT_PATH")
[ -n "$number" ] || exit 0

# Each use of the Action in a repository has its own comment.
mark="<!-- invaract-lint $(printf '%s\n' "${INPUT_WORKING_DIRECTORY:-}" "${INPUT_CONFIG:-}" "${INPUT_PATHS:-}" | git hash-object --stdin) -->"
body=$(jq -n --arg mark "$mark" --rawfile report "$1" '{body: ($mark + "\n" + $report)}')
comments="repos/$GITHUB_REPOSITORY/issues/$number/comments"
earlier=$(gh api --paginate "$comments" |
  jq -rs --arg mark "$mark" '[.[][] | select(.user.type == "Bot" and (.body | startswith($mark)))][0].id // empty')

if [ -n "$earlier" ]; then
  gh api --method PATCH "repos/$GITHUB_REPOSITORY/issues/comments/$earlier" --input - <<<"$body" >/dev/null
else
  gh api --method POST "$comments" --input - <<<"$body" >/dev/null
fi
