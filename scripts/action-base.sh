#!/usr/bin/env bash
# Prints the ref that the GitHub action compares with, after fetching what a shallow clone lacks of it.
# It never fails: kubevet says so when the ref cannot be had.
set -uo pipefail

event() {
  node -p 'process.argv[1].split(".").reduce((value, key) => value?.[key], JSON.parse(require("node:fs").readFileSync(process.env.GITHUB_EVENT_PATH))) ?? ""' "$1" 2>/dev/null
}

fetch() {
  local depth=$1
  shift
  if [ "$(git rev-parse --is-shallow-repository 2>/dev/null)" != true ]; then depth=--no-recurse-submodules; fi
  GIT_TERMINAL_PROMPT=0 git fetch --quiet --no-tags "$depth" origin "$@" >/dev/null 2>&1
}

commit() {
  git cat-file -e "$1^{commit}" 2>/dev/null || fetch --depth=1 "$1"
  echo "$1"
}

merge_base() {
  local depth
  for depth in --depth=2 --depth=200 --unshallow; do
    if git merge-base HEAD "origin/$1" >/dev/null 2>&1; then break; fi
    fetch "$depth" "+refs/heads/$1:refs/remotes/origin/$1" "$(git rev-parse HEAD 2>/dev/null)" || break
  done
  echo "origin/$1..."
}

default=$(event repository.default_branch)
before=$(event before)
queue=$(event merge_group.base_sha)
if [ -n "${GITHUB_BASE_REF:-}" ]; then
  merge_base "$GITHUB_BASE_REF"
elif [ -n "$queue" ]; then
  commit "$queue"
elif [ -n "$default" ] && [ "${GITHUB_REF:-}" != "refs/heads/$default" ]; then
  merge_base "$default"
elif [[ $before =~ ^[0-9a-f]+$ && ! $before =~ ^0+$ ]]; then
  commit "$before"
else
  echo HEAD
fi
