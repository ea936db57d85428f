#!/bin/bash
# The entry point of the packed node. Arguments are settings, such as -Ehttp.port=9201 or -Ehttp.host=0.0.0.0.
set -eu
export ES_JAVA_HOME=$JAVA_HOME
printf '%s\n' "${ESBENCH_PASSWORD:?choose a password}" |
  bash /opt/elasticsearch/bin/elasticsearch-keystore add --stdin --force bootstrap.password
exec bash /opt/elasticsearch/bin/elasticsearch -Ediscovery.type=single-node -Etransport.port=0 \
  -Epath.data=/var/lib/esbench/data -Epath.logs=/var/lib/esbench/logs -Epath.repo=/var/lib/esbench/snapshots "$@"
