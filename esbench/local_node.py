"""The local Elasticsearch of a home. Other functions start it by themselves when they need it."""

from esbench.node import lifecycle
from esbench.node.lifecycle import NodeStatus as NodeStatus
from esbench.settings import Settings


def start_node(settings: Settings | None = None) -> NodeStatus:
    """Build and start the node unless it is running, and return once its indices can be searched."""
    lifecycle.start((settings or Settings.from_environment()).home)
    return node_status(settings)


def stop_node(settings: Settings | None = None) -> bool:
    """Stop the node, and say whether it was running. Its indices stay."""
    return lifecycle.stop((settings or Settings.from_environment()).home)


def node_status(settings: Settings | None = None) -> NodeStatus:
    """Whether the node runs, and where."""
    return lifecycle.status((settings or Settings.from_environment()).home)
