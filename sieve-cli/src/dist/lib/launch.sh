# shellcheck shell=sh disable=SC2154
# Starts the JVM, for bin/sieve and for a checkout's ./sieve. They set $jar, and $cache to a trusted folder or nothing.
# Every start pays for what is here, so the usual path forks as little as it can.

fail() {
  echo "sieve: $1" >&2
  exit 1
}

java=$(command -v "${JAVA_HOME:+$JAVA_HOME/bin/}java") || java=
[ -x "$java" ] || fail "no Java found${JAVA_HOME:+ in JAVA_HOME, $JAVA_HOME}; install Java 17 or later, or set JAVA_HOME to it"

# Unpacks the native libraries and archives the classes in use. Without them Sieve only starts more slowly.
# The folder gets its name when it is finished, so commands that start together need no lock.
prepare() {
  "$java" --enable-native-access=ALL-UNNAMED -version >/dev/null 2>&1 ||
    fail "$java does not run, or is older than Java 17; install a later one, or set JAVA_HOME to it"
  draft=$runtime.$$
  mkdir "$draft" 2>/dev/null || return 0
  if [ -t 2 ]; then echo "sieve: preparing for quick starts, once" >&2; fi
  trap 'rm -rf "$draft"; exit 130' INT
  trap 'rm -rf "$draft"; exit 143' TERM
  find "$cache" -mindepth 1 -maxdepth 1 -name 'runtime-*' -mtime +6 -exec rm -rf {} + 2>/dev/null || true
  {
    "$java" -XX:TieredStopAtLevel=1 -XX:DumpLoadedClassList="$draft/classes.list" -cp "$jar" \
      dev.sieve.cli.Prepare "$draft/lib" &&
      "$java" -Xshare:dump -XX:SharedClassListFile="$draft/classes.list" \
        -XX:SharedArchiveFile="$draft/classes.new" -cp "$jar" &&
      mv "$draft/classes.new" "$draft/classes.jsa"
  } >"$draft/prepare.log" 2>&1 </dev/null || true
  [ -d "$runtime" ] || mv "$draft" "$runtime" 2>/dev/null || true
  rm -rf "$draft" "${runtime:?}/${draft##*/}"
  trap - INT TERM
}

launch() {
  # In any other locale, as under cron, the JVM mangles names that are not ASCII.
  case ${LC_ALL:-${LC_CTYPE:-${LANG:-}}} in
    C.UTF-8 | C.utf8) ;;
    *) if [ -d /System/Library ]; then export LC_ALL=en_US.UTF-8; else export LC_ALL=C.UTF-8; fi ;;
  esac

  runtime=${jar%/*}
  if [ -n "$cache" ]; then
    # A class archive fits one jar and one JVM.
    # shellcheck disable=SC2012 # Only the checksum is read.
    identity=$(LC_ALL=C TZ=UTC0 ls -Lin "$java" "$jar" | cksum)
    runtime=$cache/runtime-${identity%% *}
    [ -d "$runtime" ] || prepare
  fi

  # A closed standard input would pass to the first file that the JVM opens, and "-" would send that. This one fails.
  { true 3<&0; } 2>/dev/null || exec 0>/dev/null

  terminals=
  if [ -t 1 ]; then terminals=1; fi
  if [ -t 2 ]; then terminals=${terminals}2; fi

  case " ${JAVA_OPTS:-} " in
    *" -XX:+Use"*"GC "*) collector= ;;
    *) collector=-XX:+UseSerialGC ;;
  esac

  # Most transfers end before the optimising compiler could repay its work, and before profiling for it could. So it
  # takes only code that is 40 times as hot as usual, such as a policy's, and nothing is profiled. The JDK's AES-GCM
  # keeps the usual thresholds, because it uses the CPU's instructions only once it has been optimised.
  jit="-XX:Tier3InvocationThreshold=600 -XX:Tier3MinInvocationThreshold=300
    -XX:Tier3InvokeNotifyFreqLog=14 -XX:Tier3BackedgeNotifyFreqLog=16 -XX:Tier0ProfilingStartPercentage=5000
    -XX:Tier4InvocationThreshold=200000 -XX:Tier4MinInvocationThreshold=24000
    -XX:Tier4CompileThreshold=600000 -XX:Tier4BackEdgeThreshold=1600000
    -XX:+UnlockDiagnosticVMOptions -XX:-ProfileInterpreter -XX:TypeProfileLevel=0 -XX:-C1ProfileBranches
    -XX:-C1ProfileCheckcasts -XX:-C1ProfileCalls -XX:-C1ProfileVirtualCalls -XX:-C1ProfileInlinedCalls
    -XX:CompileCommand=quiet -XX:CompileCommand=CompileThresholdScaling,com.sun.crypto.provider.G*::*,0.025
    -XX:CompileCommand=CompileThresholdScaling,com.sun.crypto.provider.CounterMode::*,0.025"

  # Each of these spares start-up some work: unpacking libraries, zeroing buffers, generating classes.
  # Without a machine id, Netty searches the interfaces for one, and warns where there is only loopback.
  lean="-XX:-UsePerfData --add-opens=java.base/java.nio=ALL-UNNAMED -Dio.netty.tryReflectionSetAccessible=true
    -Dio.netty.allocator.type=pooled -Dio.netty.jfr.enabled=false -Dio.netty.leakDetection.level=disabled
    -Dio.netty.machineId=02:00:00:00:00:01
    -Dpicocli.converters.excludes=java.sql.*|java.time.* -Dpicocli.disable.closures=true
    -Dsun.reflect.inflationThreshold=1000000 -Djna.platform.library.path="

  set -- -cp "$jar" dev.sieve.cli.Main "$@"
  set -f
  # shellcheck disable=SC2086 # These are lists of words.
  set -- $collector -Xms32m -Xmn16m $jit $lean -Xlog:disable --enable-native-access=ALL-UNNAMED \
    -Djava.library.path="$runtime/lib" -Djna.boot.library.path="$runtime/lib" \
    -Dsieve.terminals="$terminals" ${JAVA_OPTS:-} "$@"
  # Naming an archive that is missing would turn off the JDK's own too.
  if [ -f "$runtime/classes.jsa" ]; then set -- -XX:SharedArchiveFile="$runtime/classes.jsa" "$@"; fi
  exec "$java" "$@"
}
