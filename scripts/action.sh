#!/usr/bin/env bash
# The GitHub action's check: `pretty` in the log, and then the annotations. action.yml gives the inputs.
set -euo pipefail

kubevet() {
  FORCE_COLOR=1 node "$GITHUB_ACTION_PATH/bin/kubevet.js" "$@" 2>&1
}

if [ "$KUBEVET_PULL" != true ] && [ "$KUBEVET_PULL" != false ]; then
  echo "::error title=kubevet::pull-schemas must be true or false"
  exit 2
fi

# The head's repository is null once a fork is deleted. A workflow_run stands for the run that caused it.
is_from_fork() {
  node -e 'const { pull_request: pull, workflow_run: run, repository } = JSON.parse(fs.readFileSync(process.argv[1]));
    const head = pull ? pull.head.repo : run ? run.head_repository : repository;
    console.log(head?.full_name !== repository?.full_name)' "$GITHUB_EVENT_PATH"
}

untrusted=${KUBEVET_UNTRUSTED:-auto}
if [ "$untrusted" = auto ]; then untrusted=$(if [ -n "${GITHUB_EVENT_PATH:-}" ]; then is_from_fork; else echo false; fi); fi
if [ "$untrusted" != true ] && [ "$untrusted" != false ]; then
  echo "::error title=kubevet::untrusted must be auto, true or false"
  exit 2
fi

annotations=$(mktemp)
trap 'rm -f "$annotations"' EXIT
arguments=(--report "github=$annotations" "--untrusted=$untrusted")
case ${KUBEVET_AGAINST:-auto} in
  false) ;;
  auto) arguments+=("--try-against=$(bash "$GITHUB_ACTION_PATH/scripts/action-base.sh")") ;;
  *) arguments+=("--try-against=$KUBEVET_AGAINST") ;;
esac
while read -r -a words; do arguments+=(${words[@]+"${words[@]}"}); done <<<"${KUBEVET_ARGS//$'\r'/}"
arguments+=(--)
while read -r path; do
  if [ -n "$path" ]; then arguments+=("$path"); fi
done <<<"${KUBEVET_PATHS//$'\r'/}"

# The log quotes manifests, and the runner obeys `##[command]` anywhere in a line.
token=$(node -p 'require("node:crypto").randomUUID()')
echo "::stop-commands::$token"
status=0
if [ "$KUBEVET_PULL" = true ]; then kubevet schemas pull "--untrusted=$untrusted" || status=$?; fi
if [ "$status" = 0 ]; then kubevet "${arguments[@]}" || status=$?; fi
echo "::$token::"

cat "$annotations"
if [ "$status" -gt 1 ]; then echo "::error title=kubevet::kubevet could not run; the log of this step says why"; fi
exit "$status"
