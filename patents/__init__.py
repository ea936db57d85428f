"""The patent domain, pure: no server, disk or model."""
