# ESBENCH_PASSWORD=... docker compose up --detach; then set ESBENCH_URL=http://127.0.0.1:9200.
services:
  elasticsearch:
    build: .
    environment:
      discovery.type: single-node
      xpack.security.enabled: "true"
      ELASTIC_PASSWORD: ${ESBENCH_PASSWORD:?choose a password}
      ES_JAVA_OPTS: -Xms2g -Xmx2g
    ports:
      - 127.0.0.1:9200:9200
    volumes:
      - data:/usr/share/elasticsearch/data
    restart: unless-stopped

volumes:
  data:
