#!/usr/bin/env bash
# Posts a report on the pull request, or updates the comment that an earlier run posted.
set -euo pipefail
number=$(jq -r '.pull_request.number // empty' "$GITHUB_EVENT_PATH")
[ -n "$number" ] || exit 0

# On an Enterprise server, gh would otherwise send the token to github.com.
server=${GITHUB_SERVER_URL:-https://github.com}
export GH_HOST=${server#*://} GH_ENTERPRISE_TOKEN=${GH_TOKEN:-}

# Each use of the Action in a repository has its own comment.
mark="<!-- invaract-lint $(printf '%s\n' "${INPUT_WORKING_DIRECTORY:-}" "${INPUT_CONFIG:-}" "${INPUT_PATHS:-}" | git hash-object --stdin) -->"
body=$(jq -n --arg mark "$mark" --rawfile report "$1" '{body: ($mark + "\n" + $report)}')
comments="repos/$GITHUB_REPOSITORY/issues/$number/comments"

# Anyone can copy the mark, so the author must fit too. A personal token names its user. A bot's token is refused here.
login=$(gh api user --jq .login) || login=
earlier=$(gh api --paginate "$comments" | jq -rs --arg mark "$mark" --arg login "$login" '
  [.[][] | select((if $login == "" then .user.type == "Bot" else .user.login == $login end) and (.body | startswith($mark)))][-1].id // empty')

if [ -n "$earlier" ]; then
  gh api --method PATCH "repos/$GITHUB_REPOSITORY/issues/comments/$earlier" --input - <<<"$body" >/dev/null
else
  gh api --method POST "$comments" --input - <<<"$body" >/dev/null
fi
