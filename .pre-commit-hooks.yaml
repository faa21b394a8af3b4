# always_run: pre-commit passes no deleted file, and would skip a commit that only deletes.
# require_serial: one process sees all the files, and reads the repository around them once.
# stages: with none, a hook also runs for commit-msg, post-checkout and any other stage that is installed.
# verbose: pre-commit hides the output of a hook that passes, and with it the warnings.
- id: kubevet
  name: kubevet
  description: Say what a Kubernetes cluster will do with the manifests in this commit.
  entry: kubevet --try-against HEAD --deleted
  language: node
  files: (?i)\.(ya?ml|json)$|(^|/)Kustomization$
  always_run: true
  require_serial: true
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: 3.2.0
  verbose: true
- id: kubevet-fix
  name: kubevet --fix
  description: Apply kubevet's safe fixes to the manifests in this commit, and report what is left.
  entry: kubevet --fix --try-against HEAD --deleted
  language: node
  files: (?i)\.(ya?ml|json)$|(^|/)Kustomization$
  always_run: true
  require_serial: true
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: 3.2.0
  verbose: true
