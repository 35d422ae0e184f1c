name: tf-tidy
description: Finds faults in TensorFlow graphs, and shows them in the pull request.

inputs:
  wheel:
    description: The path or URL of a tf-tidy wheel.
    required: true
  paths:
    description: >-
      The models and folders to check, one a line. If this is empty, tf-tidy is only put on the PATH.
    default: .
  args:
    description: More options for `tf-tidy check`, split at white space and never run by a shell.
    default: ""

runs:
  using: composite
  steps:
    - name: Install tf-tidy
      shell: bash
      env:
        WHEEL: ${{ inputs.wheel }}
      run: |
        if [[ $WHEEL != *.whl* ]]; then
          echo "::error title=tf-tidy::The input 'wheel' must be the path or URL of a .whl file."
          exit 2
        fi
        folder=$(mktemp -d "$RUNNER_TEMP/tf-tidy.XXXXXX")
        python3 -m pip install --quiet --no-index --no-deps --target "$folder" -- "$WHEEL"
        echo "$folder/bin" >> "$GITHUB_PATH"

    - name: Check the models
      if: inputs.paths != ''
      shell: bash
      env:
        PATHS: ${{ inputs.paths }}
        ARGS: ${{ inputs.args }}
      run: |
        mapfile -t paths < <(grep . <<< "$PATHS")
        read -r -a args <<< "${ARGS//$'\n'/ }"
        text=$(mktemp "$RUNNER_TEMP/tf-tidy.XXXXXX")
        status=0
        tf-tidy check --format github --output "text=$text" "${args[@]}" "${paths[@]}" || status=$?
        # A binary model has no lines to annotate, so the summary has the report too. Indented, it
        # is only text to Markdown. A summary may have 1 MiB, and the errors come last.
        {
          printf '### tf-tidy\n\n'
          tail --bytes 500000 "$text" | sed 's/^/    /'
        } >> "$GITHUB_STEP_SUMMARY"
        exit "$status"
