name: kubevet
description: Say what a real Kubernetes cluster will do with your manifests, as annotations on their lines.
branding: { icon: check-circle, color: blue }

inputs:
  paths:
    description: Files and folders to check, one on each line.
    default: .
  args:
    description: Flags, separated by spaces or lines. No shell reads them, so quotes and `*` are plain text.
    default: ""
  working-directory:
    description: The folder in which kubevet runs.
    default: .
  against:
    description: "What the cluster holds. `auto` is the merge base, or the last push of the default branch; a git ref is itself; `false` judges no change."
    default: auto
  pull-schemas:
    description: "`true` runs `kubevet schemas pull` first, which restores the schemas in kubevet.lock."
    default: "false"
  untrusted:
    description: "`true` lets nothing in the repository run a program or fetch. `auto` is `true` for a pull request from a fork."
    default: auto

# An input is never written into a script: it reaches it as an environment variable, and stays text.
runs:
  using: composite
  steps:
    - name: Build kubevet
      shell: bash
      working-directory: ${{ github.action_path }}
      run: |
        if [ ! -d dist ]; then
          npm ci --engine-strict --include=dev --ignore-scripts --no-audit --no-fund
          node scripts/build.mjs
        fi

    - name: Run kubevet
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        KUBEVET_PATHS: ${{ inputs.paths }}
        KUBEVET_ARGS: ${{ inputs.args }}
        KUBEVET_AGAINST: ${{ inputs.against }}
        KUBEVET_PULL: ${{ inputs.pull-schemas }}
        KUBEVET_UNTRUSTED: ${{ inputs.untrusted }}
      run: bash "$GITHUB_ACTION_PATH/scripts/action.sh"
