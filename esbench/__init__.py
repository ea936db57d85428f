"""Patent invalidity search on Elasticsearch. The names here are the supported API; see docs/python.md."""

import importlib
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from esbench.charting import chart_claims as chart_claims
    from esbench.charting import chart_search as chart_search
    from esbench.claim_sets import read_claims as read_claims
    from esbench.conversion import convert as convert
    from esbench.doctor import check_setup as check_setup
    from esbench.errors import EsbenchError as EsbenchError
    from esbench.errors import InputError as InputError
    from esbench.errors import ServerError as ServerError
    from esbench.errors import SetupError as SetupError
    from esbench.errors import StoreError as StoreError
    from esbench.evaluation import compare_results as compare_results
    from esbench.evaluation import evaluate_results as evaluate_results
    from esbench.evaluation import run_cases as run_cases
    from esbench.index import Index as Index
    from esbench.index import list_indices as list_indices
    from esbench.ingestion import ingest_files as ingest_files
    from esbench.ingestion import ingest_papers as ingest_papers
    from esbench.local_node import node_status as node_status
    from esbench.local_node import start_node as start_node
    from esbench.local_node import stop_node as stop_node
    from esbench.maintenance import cancel_reindex as cancel_reindex
    from esbench.maintenance import export_index as export_index
    from esbench.maintenance import reindex as reindex
    from esbench.patent_quality import evaluate_quality as evaluate_quality
    from esbench.patent_quality import score_quality as score_quality
    from esbench.patent_quality import train_quality as train_quality
    from esbench.reports.work_product import write_report as write_report
    from esbench.search.filters import Filters as Filters
    from esbench.settings import Settings as Settings
    from esbench.web.app import serve as serve

# Each is imported when first used, so that `esbench --help` loads none of them.
_MODULES = {
    "charting": ["chart_claims", "chart_search"],
    "claim_sets": ["read_claims"],
    "conversion": ["convert"],
    "doctor": ["check_setup"],
    "errors": ["EsbenchError", "InputError", "ServerError", "SetupError", "StoreError"],
    "evaluation": ["compare_results", "evaluate_results", "run_cases"],
    "index": ["Index", "list_indices"],
    "ingestion": ["ingest_files", "ingest_papers"],
    "local_node": ["node_status", "start_node", "stop_node"],
    "maintenance": ["cancel_reindex", "export_index", "reindex"],
    "patent_quality": ["evaluate_quality", "score_quality", "train_quality"],
    "reports.work_product": ["write_report"],
    "search.filters": ["Filters"],
    "settings": ["Settings"],
    "web.app": ["serve"],
}

if not TYPE_CHECKING:
    __all__ = sorted(name for names in _MODULES.values() for name in names)

    def __getattr__(name: str) -> object:
        for module, names in _MODULES.items():
            if name in names:
                return getattr(importlib.import_module(f"esbench.{module}"), name)
        raise AttributeError(f"module 'esbench' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return __all__
