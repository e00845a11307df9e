#!/usr/bin/env bash
# comment.sh NAME FILE: keeps one comment of that name on $PULL_REQUEST equal to a Markdown report.
# A comment that cannot be written is a warning: the verdict is the job's, and is in its summary.
set -euo pipefail
trap '(($? == 0)) || echo "::warning title=flopgate::No comment was written. It needs the permission pull-requests: write."; exit 0' EXIT

marker="<!-- flopgate $(jq -rn --arg name "$1" '$name | @uri') -->"
issues=$GITHUB_API_URL/repos/$GITHUB_REPOSITORY/issues

# The token goes through a pipe, since other users of the machine can read a command line.
api() {
  curl --silent --show-error --fail --max-time 60 --header 'Accept: application/vnd.github+json' \
    --header @<(echo "Authorization: Bearer $GITHUB_TOKEN") "$@"
}

# Only a bot's comment is ours: anyone can paste the marker into one of their own.
method=POST url=$issues/$PULL_REQUEST/comments
for ((page = 1; ; page++)); do
  comments=$(api "$url?per_page=100&page=$page")
  id=$(jq -r --arg marker "$marker" \
    'first(.[] | select(.user.type == "Bot" and (.body | startswith($marker))) | .id)' <<<"$comments")
  if [[ -n $id ]]; then
    method=PATCH url=$issues/comments/$id
    break
  fi
  (($(jq length <<<"$comments") == 100)) || break
done

run=$GITHUB_SERVER_URL/$GITHUB_REPOSITORY/actions/runs/$GITHUB_RUN_ID
body=$(jq -n --arg marker "$marker" --rawfile report "$2" --arg run "$run" \
  '{body: "\($marker)\n\($report)\n[The run and its HTML report](\($run))"}')
api --request "$method" --header 'Content-Type: application/json' --data-binary @- "$url" \
  <<<"$body" >/dev/null
