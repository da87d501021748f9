#!/bin/sh
# Starts Payara Micro with Warren. "warren install" writes this file, and will overwrite it.
#
#   start [APPLICATION.war]... [Payara Micro's options]
#
# Micro's own --deploy races transaction recovery, so archives go to autodeploy/ instead and stay
# deployed from one start to the next. JAVA_HOME and JAVA_OPTS are honoured.
set -eu
root=$(CDPATH='' cd -- "$(dirname -- "$0")" && pwd -P)

deploy() {
  [ -f "$1" ] || { echo "start: $1 is not a file" >&2; exit 2; }
  deployed=$root/autodeploy/$(basename -- "$1")
  cmp -s -- "$1" "$deployed" || cp -- "$1" "$deployed"
}

previous=
for argument do
  shift
  word=$(printf %s "$argument" | tr '[:upper:]' '[:lower:]')
  case $previous,$word in
    --deploy,* | *.war | *.ear) deploy "$argument" ;;
    *,--deploy) ;;
    *,--deploydir | *,--deploymentdir | *,--deployfromgav | *,--rootdir | *,--domainconfig)
      echo "start: $argument would defeat transaction recovery; name archives instead" >&2
      exit 2 ;;
    *) set -- "$@" "$argument" ;;
  esac
  previous=$word
done

export WARREN_DATA_DIR="${WARREN_DATA_DIR:-$root/warren}"
set -f
exec "${JAVA_HOME:+$JAVA_HOME/bin/}java" ${JAVA_OPTS:-} -jar @JAR@ --rootdir "$root" "$@"
