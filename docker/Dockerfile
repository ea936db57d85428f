# The official image with both Chinese analyzers. A plugin's version must be exactly the server's.
ARG VERSION=8.19.21
FROM docker.elastic.co/elasticsearch/elasticsearch:${VERSION}
ARG VERSION
RUN bin/elasticsearch-plugin install --batch analysis-smartcn \
 && bin/elasticsearch-plugin install --batch https://get.infini.cloud/elasticsearch/analysis-ik/${VERSION}
