#!/usr/bin/env bash
# Turns the action's inputs into one flopgate command, which writes the summary and annotations.
set -euo pipefail

reports=$(mktemp -d "$RUNNER_TEMP/flopgate-reports.XXXXXX")
printf 'reports=%s\nverdict=error\n' "$reports" >>"$GITHUB_OUTPUT"

# Leaves a report too, or the last run's comment would stand for this one.
stop() {
  echo "::error title=flopgate::$1"
  printf '### flopgate did not run\n\n%s\n' "$1" | tee -a "$GITHUB_STEP_SUMMARY" >"$reports/verdict.md"
  exit 2
}

[[ $GATE_COMMAND =~ ^(ab|check)$ ]] || stop "The input 'command' is ab or check."
[[ $GATE_CANNOT_JUDGE =~ ^(fail|warn)$ ]] || stop "The input 'cannot-judge' is fail or warn."

# A schedule has no earlier commit, and the first push of a branch gives one of all zeros.
[[ ! $GATE_BASE =~ ^0*$ ]] || GATE_BASE=origin/${GATE_DEFAULT_BRANCH:-$GITHUB_REF_NAME}
base=$(git merge-base --end-of-options HEAD "$GATE_BASE") ||
  stop "The merge base is not in the checkout: give actions/checkout 'fetch-depth: 0'."

arguments=(--publish "$reports")
[[ -z $GATE_BENCH ]] || arguments+=(--bench "$GATE_BENCH")
[[ -z $GATE_THRESHOLD ]] || arguments+=(--threshold "$GATE_THRESHOLD")
if [[ $GATE_COMMAND == ab ]]; then
  arguments+=("$base")
  [[ -z $GATE_BUILD ]] || arguments+=(--build "$GATE_BUILD")
else
  arguments+=(--since "$base")
  bash -ec "$GATE_BUILD" || stop "The build failed."
fi
while read -r argument; do
  [[ -z $argument ]] || arguments+=("$argument")
done <<<"$GATE_ARGUMENTS"

# Called by its bare name, so that the command in the report also works on a developer's machine.
PATH=$RUNNER_TEMP/flopgate-program:$PATH
status=0
"${GATE_PROGRAM:-flopgate}" "$GATE_COMMAND" "${arguments[@]}" || status=$?
[[ -f $reports/verdict.md ]] || stop "flopgate exited with $status before it could report."
verdicts=(pass fail error cannot_judge)
echo "verdict=${verdicts[status]:-error}" >>"$GITHUB_OUTPUT"
[[ $status == 3 && $GATE_CANNOT_JUDGE == warn ]] || exit "$status"
