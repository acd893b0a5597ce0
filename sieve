#!/bin/sh
# Runs Sieve from a checkout, building it first when the sources are newer than the jar.
# Every start pays for what is here, so the usual path forks as little as it can.
set -eu

script=$0
while [ -h "$script" ]; do
  link=$(readlink "$script")
  case $link in /*) script=$link ;; *) script=$(dirname "$script")/$link ;; esac
done
case $script in */*) root=${script%/*} ;; *) root=. ;; esac
case $root in /*) ;; .) root=$PWD ;; *) root=$PWD/$root ;; esac

jar=$root/sieve-cli/target/sieve.jar
cache=$root/sieve-cli/target/runtime
unfinished=$root/sieve-cli/target/unfinished
lock=$root/.build.lock

# shellcheck source=sieve-cli/src/dist/lib/launch.sh
. "$root/sieve-cli/src/dist/lib/launch.sh"

stale() {
  [ ! -f "$jar" ] || [ -f "$unfinished" ] || [ -n "$(find "$root/pom.xml" "$root"/si*/pom.xml "$root"/si*/src/main "$root"/examples/*.txt -newer "$jar" -type f)" ]
}

build() {
  command -v mvn >/dev/null || fail "building needs Maven; install it and run this again"
  echo "sieve: building; the first time, this downloads its libraries" >&2
  # Maven writes the jar in place. A server that is running must keep its own, and half of one must not count.
  mkdir -p "${jar%/*}"
  touch "$unfinished"
  rm -rf "$jar" "$cache"
  log=$(cd "$root" && mvn -B -q -Dquick -Dmaven.test.skip -pl sieve-cli -am package 2>&1 </dev/null) || {
    echo "$log" >&2
    fail "the build failed; see above"
  }
  rm -f "$unfinished"
  # As the last step of a build, this leaves nothing running afterwards.
  mkdir -p "$cache"
  prepare_now
}

if [ -w "$root" ] && stale; then
  nameless=0
  until mkdir "$lock" 2>/dev/null; do
    holder=$(cat "$lock/pid" 2>/dev/null) || holder=
    if [ -n "$holder" ]; then nameless=0; else nameless=$((nameless + 1)); fi
    [ "$nameless" -le 10 ] || fail "cannot take the lock $lock; remove it, or free some space there"
    if [ -n "$holder" ] && ! kill -0 "$holder" 2>/dev/null; then rm -rf "$lock"; else sleep 1; fi
  done
  trap 'rm -rf "$lock"' EXIT
  trap 'exit 130' INT TERM
  echo $$ >"$lock/pid"
  if stale; then build; fi
  rm -rf "$lock"
  trap - EXIT INT TERM
fi
[ -f "$jar" ] || fail "nothing is built, and $root is not writable; run this once as its owner"

[ -d "$cache" ] || mkdir "$cache" 2>/dev/null || true
launch "$@"
