# shellcheck shell=sh disable=SC2154
# Starts the JVM, for bin/sieve and for a checkout's ./sieve. They set $jar, and $cache to a trusted folder or nothing.
# Every start pays for what is here, so the usual path forks as little as it can.

fail() {
  echo "sieve: $1" >&2
  exit 1
}

# The class archive is made with these options too, or Java could not use all of it.
access="--enable-native-access=ALL-UNNAMED --add-opens=java.base/java.nio=ALL-UNNAMED"

# A self-contained release has its own Java, and its classes were archived for that one.
bundled=${jar%/*}/java/bin/java
if [ -x "$bundled" ]; then
  java=$bundled
  # Otherwise Netty generates code for its memory calls at every start. Java 17 does not know this option.
  access="$access --sun-misc-unsafe-memory-access=allow"
else
  bundled=
  java=$(command -v "${JAVA_HOME:+$JAVA_HOME/bin/}java") || java=
  [ -x "$java" ] || fail "no Java found${JAVA_HOME:+ in JAVA_HOME, $JAVA_HOME}; install Java 17 or later, or set JAVA_HOME to it"
fi

# Sets $runtime to the folder for the native libraries and the class archive, or to nothing.
locate_runtime() {
  runtime=
  if [ -n "$bundled" ]; then
    runtime=${jar%/*}/prepared
  elif [ -n "$cache" ]; then
    # A class archive fits one jar and one JVM.
    # shellcheck disable=SC2012 # Only the checksum is read.
    identity=$(LC_ALL=C TZ=UTC0 ls -Lin "$java" "$jar" | cksum)
    runtime=$cache/runtime-${identity%% *}
  fi
}

check_java() {
  "$java" --enable-native-access=ALL-UNNAMED -version >/dev/null 2>&1 </dev/null ||
    fail "$java does not run, or is older than Java 17; install a later one, or set JAVA_HOME to it"
}

is_being_prepared() {
  read -r preparer 2>/dev/null <"$runtime.pid" && kill -0 "$preparer" 2>/dev/null
}

# Unpacks the native libraries and archives the classes in use. Without them Sieve only starts more slowly.
# The arguments go before each java command. The folder gets its name when it is finished, so nobody sees half of one.
prepare() (
  draft=$runtime.$$
  mkdir "$draft" 2>/dev/null || exit 0
  trap 'rm -rf "$draft" "${runtime:?}/${draft##*/}" "$runtime.pid"' EXIT
  trap 'exit 1' HUP INT TERM
  find "${runtime%/*}" -mindepth 1 -maxdepth 1 -name 'runtime-*' -mtime +6 -exec rm -rf {} + 2>/dev/null || true
  # The @cp lines would make Java 25 link picocli's classes, whose format is so old that it then cannot archive them.
  # shellcheck disable=SC2086 # It is a list of words.
  {
    "$@" "$java" $access -XX:TieredStopAtLevel=1 -XX:DumpLoadedClassList="$draft/loaded.list" -cp "$jar" \
      dev.sieve.cli.Prepare "$draft/lib" &&
      grep -v '^@cp picocli/' "$draft/loaded.list" >"$draft/classes.list" && rm "$draft/loaded.list" &&
      "$@" "$java" $access -Xshare:dump -XX:SharedClassListFile="$draft/classes.list" \
        -XX:SharedArchiveFile="$draft/classes.new" -cp "$jar" &&
      mv "$draft/classes.new" "$draft/classes.jsa"
  } >"$draft/prepare.log" 2>&1 </dev/null || [ $? -lt 128 ] || exit 0 # After a signal, a later command tries again.
  [ -d "$runtime" ] || mv "$draft" "$runtime" 2>/dev/null || true
)

# It keeps none of the command's descriptors, or sshd, a pipeline or a lock would wait for it after all.
prepare_in_background() {
  if is_being_prepared; then return; fi
  check_java
  [ -w "${runtime%/*}" ] || return 0
  rm -f "$runtime.pid"
  (
    exec </dev/null >/dev/null 2>&1 3>&- 4>&- 5>&- 6>&- 7>&- 8>&- 9>&-
    # Of commands that start together, one makes the file.
    set -C
    : >"$runtime.pid"
    prepare nice -n 19 &
    echo $! >>"$runtime.pid"
  ) || true
}

prepare_now() {
  locate_runtime
  [ -n "$runtime" ] || return 0
  while [ ! -d "$runtime" ] && is_being_prepared; do sleep 1; done
  [ -d "$runtime" ] || { check_java && prepare; }
}

launch() {
  # In any other locale, as under cron, the JVM mangles names that are not ASCII.
  case ${LC_ALL:-${LC_CTYPE:-${LANG:-}}} in
    C.UTF-8 | C.utf8) ;;
    *) if [ -d /System/Library ]; then export LC_ALL=en_US.UTF-8; else export LC_ALL=C.UTF-8; fi ;;
  esac

  if [ "${1:-}" = --prepare ]; then
    prepare_now
    [ -n "$runtime" ] || fail "there is no cache folder of this user's own; set XDG_CACHE_HOME to one"
    [ -f "$runtime/classes.jsa" ] || fail "no class archive was made in $runtime; see prepare.log there, if it can be written"
    exit 0
  fi

  locate_runtime
  if [ -z "$runtime" ]; then runtime=${jar%/*}; elif [ ! -d "$runtime" ]; then prepare_in_background; fi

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
  lean="-XX:-UsePerfData -Dio.netty.tryReflectionSetAccessible=true
    -Dio.netty.allocator.type=pooled -Dio.netty.jfr.enabled=false -Dio.netty.leakDetection.level=disabled
    -Dio.netty.machineId=02:00:00:00:00:01
    -Dpicocli.converters.excludes=java.sql.*|java.time.* -Dpicocli.disable.closures=true
    -Dsun.reflect.inflationThreshold=1000000 -Djna.platform.library.path="

  set -- -cp "$jar" dev.sieve.cli.Main "$@"
  set -f
  # shellcheck disable=SC2086 # These are lists of words.
  set -- $collector -Xms32m -Xmn16m $jit $lean -Xlog:disable $access \
    -Djava.library.path="$runtime/lib" -Djna.boot.library.path="$runtime/lib" \
    -Dsieve.terminals="$terminals" ${JAVA_OPTS:-} "$@"
  # Naming an archive that is missing would turn off the JDK's own too.
  if [ -f "$runtime/classes.jsa" ]; then set -- -XX:SharedArchiveFile="$runtime/classes.jsa" "$@"; fi
  if [ -f "$runtime/lib/zstd" ]; then set -- -DZstdNativePath="$runtime/lib/zstd" "$@"; fi
  exec "$java" "$@"
}
