# The local node as an image, for places that cannot reach Elastic's registry. pack.py gathers the context.
# BASE needs bash, and Java 17 or later at JAVA_HOME.
ARG BASE=eclipse-temurin:21-jre
FROM ${BASE}
COPY server /opt/elasticsearch
COPY --chown=65534:65534 settings /var/lib/esbench/config
COPY local-node.sh /usr/local/bin/local-node
RUN chown 65534:65534 /var/lib/esbench
USER 65534:65534
ENV ES_PATH_CONF=/var/lib/esbench/config LC_ALL=C.UTF-8 ES_JAVA_OPTS="-Xms1g -Xmx1g"
ENTRYPOINT ["bash", "/usr/local/bin/local-node"]
