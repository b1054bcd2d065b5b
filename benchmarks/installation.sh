#!/usr/bin/env bash
# Install from a wheel and from a local git URL into clean environments, make them read-only, and time first runs.
# Usage: benchmarks/installation.sh TREEBANK
set -euo pipefail
treebank=$(realpath "$1")
clone=$(realpath "$(dirname "$0")/..")
scratch=$(mktemp -d)
trap 'chmod -R u+w "$scratch"; rm -rf "$scratch"' EXIT
cd "$scratch"

# Root can write anywhere unless it gives that right up.
as_user=()
[ "$(id -u)" = 0 ] && as_user=(setpriv --bounding-set=-dac_override --inh-caps=-dac_override)

python3 -m pip wheel --quiet --no-deps --wheel-dir . "$clone"
for source in ./wordorder-*.whl "git+file://$clone"; do
  environment=$(mktemp -d -p "$scratch")
  python3 -m venv "$environment"
  "$environment/bin/pip" install --quiet --disable-pip-version-check "$source"
  chmod -R a-w "$environment"
  echo "$source"
  for command in "demo" "learn $treebank -o grammar.json" "order grammar.json $treebank"; do
    TIMEFORMAT="  ${command%% *}, nothing compiled: %1R s"
    # shellcheck disable=SC2086
    time XDG_CACHE_HOME=$(mktemp -d -p "$scratch") "${as_user[@]}" "$environment/bin/wordorder" $command >output 2>notes
    grep -q Compiling notes
  done
  [ -z "$(find "$environment" -name '*.nbi')" ]
done
