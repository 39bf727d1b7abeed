# shellcheck shell=bash
# What the check scripts share. It sets `root`, a `scratch` folder that goes at exit, and one target directory.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
export CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-$root/target}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

step() {
  printf '\n[%4ds] %s\n' "$SECONDS" "$*"
  "$@"
}

fail() {
  echo "error: $*" >&2
  exit 1
}

# Installs Debian's packages.
apt_install() {
  command -v apt-get >/dev/null || fail "install these first: $*"
  local as_root=()
  ((EUID == 0)) || as_root=(sudo)
  (
    # Checks run side by side, and apt fails at once if it is busy.
    flock 9
    "${as_root[@]}" apt-get update -qq
    step "${as_root[@]}" apt-get install -qq -y --no-install-recommends "$@" >/dev/null
  ) 9>"${TMPDIR:-/tmp}/spirea-apt.lock"
}

# Installs those of these programs that are missing. Each has a package of its own name.
need() {
  local program missing=()
  for program; do
    command -v "$program" >/dev/null || missing+=("$program")
  done
  ((${#missing[@]} == 0)) || apt_install "${missing[@]}"
}
