#!/usr/bin/env bash
# A fork's code may run only on a hosted runner and under `pull_request`, whose token is read-only.
set -euo pipefail

refuse() {
  echo "::error title=flopgate::Refusing to run a fork's code $1."
  exit 2
}

# A pull request whose fork was deleted names no repository, and is still a fork's.
[[ -n $HEAD_REPOSITORY || $GITHUB_EVENT_NAME == pull_request* ]] || exit 0
[[ $HEAD_REPOSITORY != "$GITHUB_REPOSITORY" ]] || exit 0
[[ $GITHUB_EVENT_NAME == pull_request ]] || refuse "under $GITHUB_EVENT_NAME; use pull_request"
[[ ${RUNNER_ENVIRONMENT:-} == github-hosted ]] || refuse "on a self-hosted runner"
