#!/usr/bin/env bash
# Runs the check, publishes its reports, and exits as the check did.
set -euo pipefail
reports=$(mktemp -d "$RUNNER_TEMP/invaract-lint.XXXXXX")
args=(check --format github --output "json=$reports/report.json" --output "markdown=$reports/report.md"
  "--policy-from=${INPUT_POLICY_FROM:-base}" "--fail-on=${INPUT_FAIL_ON:-error}")
[ -z "${INPUT_POLICY:-}" ] || args+=("--policy=$INPUT_POLICY")
[ -z "${INPUT_OVERLAYS:-}" ] || args+=("--overlays=${INPUT_OVERLAYS//$'\n'/,}")
[ -z "${INPUT_CONFIG:-}" ] || args+=("--config=$INPUT_CONFIG")
[ -z "${INPUT_BASE:-}" ] || args+=("--base=$INPUT_BASE")
[ -z "${INPUT_SARIF_FILE:-}" ] || args+=("--output=sarif=$INPUT_SARIF_FILE")
[ "${INPUT_NEW_ONLY:-}" != true ] || args+=(--new-only)
args+=(--)
while IFS= read -r path; do
  [ -z "$path" ] || args+=("$path")
done <<<"${INPUT_PATHS:-}"

status=0
env -u GH_TOKEN "$RUNNER_TEMP/invaract-lint-bin/invaract-lint" "${args[@]}" || status=$?
[ -s "$reports/report.json" ] || exit $((status ? status : 1))

cat "$reports/report.md" >>"$GITHUB_STEP_SUMMARY"
{
  jq -r '"contracts=\(.summary.contracts)\nerrors=\(.summary.errors)\nwarnings=\(.summary.warnings)\nchanges=\(.changes | length)"' "$reports/report.json"
  echo "report=$reports/report.json"
} >>"$GITHUB_OUTPUT"

if [ "${INPUT_COMMENT:-}" = true ] && ! bash "$(dirname "$0")/comment.sh" "$reports/report.md" 2>/dev/null; then
  echo "::notice::The comment was not posted: the token may be read-only, as a fork's is. The report is in the step summary."
fi
exit "$status"
