name: judge
description: Judges a repository's solutions to programming problems.

inputs:
  args:
    description: The judge's arguments, as a shell reads them. Each line is one command.
    default: run
  folder:
    description: The root to judge, from the top of the repository.
    default: .

runs:
  using: composite
  steps:
    - name: Name the caches
      id: keys
      shell: bash
      env:
        ARGS: ${{ inputs.args }}
        FOLDER: ${{ inputs.folder }}
      # Jobs that judge different things, as shards do, each keep their own builds.
      run: |
        judge=judge-$("$GITHUB_ACTION_PATH/.ci/install" --version)-${ImageOS:-$RUNNER_OS}-$RUNNER_ARCH
        job=$(echo "$GITHUB_JOB $FOLDER $ARGS" | cksum | cut -d ' ' -f 1)
        echo "binary=$judge-binary" >> "$GITHUB_OUTPUT"
        echo "builds=$judge-builds-$job" >> "$GITHUB_OUTPUT"

    # Restoring and saving are separate steps, because `actions/cache` saves only if the job passes.
    - uses: actions/cache/restore@v5
      id: binary
      with:
        path: ${{ runner.temp }}/judge-bin
        key: ${{ steps.keys.outputs.binary }}

    - name: Install the judge
      shell: bash
      run: |
        "$GITHUB_ACTION_PATH/.ci/install" "$RUNNER_TEMP/judge-bin"
        echo "$RUNNER_TEMP/judge-bin" >> "$GITHUB_PATH"

    - uses: actions/cache/save@v5
      if: steps.binary.outputs.cache-hit != 'true'
      with:
        path: ${{ runner.temp }}/judge-bin
        key: ${{ steps.keys.outputs.binary }}

    - uses: actions/cache/restore@v5
      id: builds
      with:
        path: ${{ inputs.folder }}/.judge
        key: ${{ steps.keys.outputs.builds }}-${{ github.sha }}
        restore-keys: ${{ steps.keys.outputs.builds }}-

    - name: Run the judge
      id: judge
      shell: bash
      env:
        ARGS: ${{ inputs.args }}
        FOLDER: ${{ inputs.folder }}
      run: |
        cd -- "$FOLDER"
        trap '[ ! -d .judge ] || echo "has-builds=true" >> "$GITHUB_OUTPUT"' EXIT
        while read -r line; do
          [ -z "$line" ] || eval "judge $line" < /dev/null
        done <<< "${ARGS:-run}"

    - uses: actions/cache/save@v5
      if: ${{ !cancelled() && steps.judge.outputs.has-builds && steps.builds.outputs.cache-hit != 'true' }}
      with:
        path: ${{ inputs.folder }}/.judge
        key: ${{ steps.keys.outputs.builds }}-${{ github.sha }}
