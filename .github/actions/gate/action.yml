name: flopgate
description: Gate a Google Benchmark program against the merge base or a stored baseline.

inputs:
  command:
    description: "`ab` measures the merge base and this commit in turns; `check` uses stored baselines."
    default: ab
  build:
    description: The shell command that builds the benchmark. flopgate.json may give it instead.
  bench:
    description: The program that it makes. flopgate.json may give it instead.
  threshold:
    description: The smallest slowdown that fails, such as 5%.
  arguments:
    description: More arguments for flopgate, one to a line.
  base:
    description: The revision whose merge base with HEAD is the base.
    default: >-
      ${{ github.base_ref && format('origin/{0}', github.base_ref)
      || github.event.merge_group.base_sha || github.event.before }}
  cannot-judge:
    description: Whether a run that cannot be judged should `fail` the step or only `warn`.
    default: fail
  comment:
    description: "`true` keeps one pull-request comment up to date. Needs `pull-requests: write`."
    default: "false"
  token:
    description: The token that writes the comment. The benchmark is not given it.
    default: ${{ github.token }}
  name:
    description: Names the artifact and the comment; give each use in a workflow its own.
    default: flopgate
  working-directory:
    description: The project's folder in the checkout.
    default: .
  flopgate:
    description: A flopgate program to use. Without one, the action builds its own.

outputs:
  verdict:
    description: pass, fail, cannot_judge or error.
    value: ${{ steps.gate.outputs.verdict }}
  reports:
    description: The folder that holds verdict.html, .md, .json, .csv and .xml.
    value: ${{ steps.gate.outputs.reports }}

runs:
  using: composite
  steps:
    - name: Refuse a fork's code where it could do harm
      shell: bash
      env:
        HEAD_REPOSITORY: >-
          ${{ github.event.pull_request.head.repo.full_name
          || github.event.workflow_run.head_repository.full_name }}
      run: '"$GITHUB_ACTION_PATH/guard.sh"'

    - name: Install flopgate's libraries
      id: libraries
      if: inputs.flopgate == ''
      shell: bash
      run: '"$GITHUB_ACTION_PATH/install.sh" libraries'

    - if: inputs.flopgate == ''
      uses: actions/cache@v5
      with:
        path: ${{ runner.temp }}/flopgate-program
        key: ${{ steps.libraries.outputs.key }}

    - name: Build flopgate
      if: inputs.flopgate == ''
      shell: bash
      run: '"$GITHUB_ACTION_PATH/install.sh" program'

    - name: Measure and judge
      id: gate
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        GATE_COMMAND: ${{ inputs.command }}
        GATE_BUILD: ${{ inputs.build }}
        GATE_BENCH: ${{ inputs.bench }}
        GATE_THRESHOLD: ${{ inputs.threshold }}
        GATE_ARGUMENTS: ${{ inputs.arguments }}
        GATE_BASE: ${{ inputs.base }}
        GATE_DEFAULT_BRANCH: ${{ github.event.repository.default_branch }}
        GATE_CANNOT_JUDGE: ${{ inputs.cannot-judge }}
        GATE_PROGRAM: ${{ inputs.flopgate }}
      run: '"$GITHUB_ACTION_PATH/gate.sh"'

    - if: ${{ !cancelled() && steps.gate.outputs.reports != '' }}
      uses: actions/upload-artifact@v6
      with:
        name: ${{ inputs.name }}
        path: ${{ steps.gate.outputs.reports }}
        overwrite: true

    - name: Comment
      if: >-
        ${{ !cancelled() && steps.gate.outputs.reports != '' && inputs.comment == 'true'
        && github.event.pull_request.head.repo.full_name == github.repository }}
      shell: bash
      env:
        GITHUB_TOKEN: ${{ inputs.token }}
        PULL_REQUEST: ${{ github.event.pull_request.number }}
        NAME: ${{ inputs.name }}
        REPORTS: ${{ steps.gate.outputs.reports }}
      run: '"$GITHUB_ACTION_PATH/comment.sh" "$NAME" "$REPORTS/verdict.md"'
