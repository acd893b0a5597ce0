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

java=${JAVA_HOME:+$JAVA_HOME/bin/}java
jar=$root/sieve-cli/target/sieve.jar
runtime=$root/sieve-cli/target/runtime
unfinished=$root/sieve-cli/target/unfinished
lock=$root/.build.lock

fail() {
  echo "sieve: $1" >&2
  exit 1
}

stale() {
  [ ! -f "$jar" ] || [ -f "$unfinished" ] || [ -n "$(find "$root/pom.xml" "$root"/si*/pom.xml "$root"/si*/src/main "$root"/examples/*.txt -newer "$jar" -type f)" ]
}

unprepared() {
  [ -z "$(find "$runtime/ready" -newer "$jar" 2>/dev/null)" ]
}

build() {
  command -v mvn >/dev/null || fail "building needs Maven; install it and run this again"
  echo "sieve: building; the first time, this downloads its libraries" >&2
  # Maven writes the jar in place. A server that is running must keep its own, and half of one must not count.
  mkdir -p "${jar%/*}"
  touch "$unfinished"
  rm -f "$jar"
  log=$(cd "$root" && mvn -B -q -Dquick -Dmaven.test.skip -pl sieve-cli -am package 2>&1 </dev/null) || {
    echo "$log" >&2
    fail "the build failed; see above"
  }
  rm -f "$unfinished"
}

# Unpacks the native libraries and archives the classes in use. Without them Sieve only starts more slowly.
prepare() {
  rm -rf "$runtime"
  mkdir -p "$runtime"
  {
    "$java" -XX:DumpLoadedClassList="$runtime/classes.list" -cp "$jar" dev.sieve.cli.Prepare "$runtime/lib" &&
      "$java" -Xshare:dump -XX:SharedClassListFile="$runtime/classes.list" \
        -XX:SharedArchiveFile="$runtime/classes.new" -cp "$jar" &&
      mv "$runtime/classes.new" "$runtime/classes.jsa"
  } >"$runtime/prepare.log" 2>&1 </dev/null || true
  touch "$runtime/ready"
}

command -v "$java" >/dev/null || fail "no Java found; install a JDK of version 17 or later, or set JAVA_HOME"

if [ -w "$root" ]; then
  # shellcheck disable=SC3013 # Every shell in use has -nt.
  if [ ! "$runtime/ready" -nt "$jar" ] || stale; then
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
    if unprepared; then prepare; fi
    rm -rf "$lock"
    trap - EXIT INT TERM
  fi
fi
[ -f "$jar" ] || fail "nothing is built, and $root is not writable; run this once as its owner"

# In any other locale, as under cron, the JVM mangles names that are not ASCII.
case ${LC_ALL:-${LC_CTYPE:-${LANG:-}}} in
  C.UTF-8 | C.utf8) ;;
  *) if [ -d /System/Library ]; then export LC_ALL=en_US.UTF-8; else export LC_ALL=C.UTF-8; fi ;;
esac

# A closed standard input would pass to the first file that the JVM opens, and "-" would send that. This one fails.
{ true 3<&0; } 2>/dev/null || exec 0>/dev/null

terminals=
if [ -t 1 ]; then terminals=1; fi
if [ -t 2 ]; then terminals=${terminals}2; fi

case " ${JAVA_OPTS:-} " in
  *" -XX:+Use"*"GC "*) collector= ;;
  *) collector=-XX:+UseSerialGC ;;
esac

# While native libraries do the heavy work, the optimising compiler costs more time than it saves. Policies, the
# simulator, web servers and ciphers in Java do need it. A wrong guess costs only speed; JAVA_OPTS has the last word.
jit=-XX:TieredStopAtLevel=1
config=${SIEVE_CONFIG:-${XDG_CONFIG_HOME:-${HOME:-}/.config}/sieve/config.yaml}
case "$* ${JAVA_OPTS:-} ${SIEVE_POLICY:+--policy}" in
  "sim "* | "edge "* | "vault serve "* | *--passphrase* | *--policy* | *--config* | *-Dsieve.native=*) jit= ;;
  "vault "* | *xsalsa20*) [ -f "$runtime/lib/vault-complete" ] || jit= ;;
  *) if [ ! -f "$runtime/lib/complete" ] || { [ -f "$config" ] && grep -qs policy "$config"; }; then jit=; fi ;;
esac

# Each of these spares start-up some work: unpacking libraries, zeroing buffers, generating and compiling classes.
lean="-XX:Tier3InvocationThreshold=600 -XX:Tier3MinInvocationThreshold=300
  -XX:-UsePerfData --add-opens=java.base/java.nio=ALL-UNNAMED -Dio.netty.tryReflectionSetAccessible=true
  -Dio.netty.allocator.type=pooled -Dio.netty.jfr.enabled=false -Dio.netty.leakDetection.level=disabled
  -Dpicocli.converters.excludes=java.sql.*|java.time.* -Dpicocli.disable.closures=true
  -Dsun.reflect.inflationThreshold=1000000 -Djna.platform.library.path="

set -f
# shellcheck disable=SC2086 # These are lists of words.
exec "$java" $collector -Xms32m -Xmn16m $jit $lean -XX:SharedArchiveFile="$runtime/classes.jsa" -Xlog:disable \
  -Djava.library.path="$runtime/lib" -Djna.boot.library.path="$runtime/lib" --enable-native-access=ALL-UNNAMED \
  -Dsieve.terminals="$terminals" ${JAVA_OPTS:-} -cp "$jar" dev.sieve.cli.Main "$@"
