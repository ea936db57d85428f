# Shared by every node that esbench starts and by the packed container. Names, folders and ports are added to it.
cluster.name: esbench
network.host: 127.0.0.1

xpack.security.enabled: true
xpack.security.autoconfiguration.enabled: false
xpack.security.enrollment.enabled: false

# The defaults are shares of the disk, and would make indices read-only with 100 GB still free on a 2 TB one.
cluster.routing.allocation.disk.watermark.low: 1gb
cluster.routing.allocation.disk.watermark.high: 500mb
cluster.routing.allocation.disk.watermark.flood_stage: 250mb

# This build has no geoip module, so nothing is downloaded. Its one exporter of metrics and traces stays off.
telemetry.metrics.enabled: false
telemetry.tracing.enabled: false
