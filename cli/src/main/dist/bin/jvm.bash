# The JVM, its flags and its start cache. Sourced by the scripts that run Basalt, once they have set $lib.
source "${BASH_SOURCE[0]%/*}/find-jdk.bash"
require_jdk java

java=(
    "$JAVA_HOME/bin/java" --enable-native-access=ALL-UNNAMED --sun-misc-unsafe-memory-access=allow
    --add-opens=java.base/java.nio=ALL-UNNAMED -XX:+UseSerialGC -XX:-UsePerfData
    # The JVM's own warnings would go to standard output. A cache that it cannot use is no news.
    -Xlog:disable '-Xlog:all=warning,aot*=off,cds*=off:stderr'
)
start_cache=$lib/start-$jdk_version.aot

# The JVM checks the jars too, but the first updates of JDK 25 did not, and would run the old classes.
is_start_cache_fresh() {
    local jar
    [[ -e $start_cache ]] || return 1
    for jar in "$lib"/*.jar; do
        [[ ! $jar -nt $start_cache ]] || return 1
    done
}

# Basalt runs without the cache too. An empty one keeps every later command from trying again.
ensure_start_cache() {
    local jar
    if is_start_cache_fresh || [[ ! -w $lib ]]; then
        return
    fi
    [[ ! -t 2 ]] || echo "Making later commands start faster. This is done once, and may take a minute..." >&2
    "$lib/../bin/make-start-cache" </dev/null &>/dev/null || : >"$start_cache"
    # Jars that are dated in the future would have it made again and again.
    for jar in "$lib"/*.jar; do
        [[ ! $jar -nt $start_cache ]] || touch -r "$jar" "$start_cache"
    done
}
