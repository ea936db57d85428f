"""A report as one printable HTML file, with no script and nothing to fetch."""

from jinja2 import Environment, PackageLoader, StrictUndefined

from esbench.reports.document import Document


def as_html(document: Document) -> str:
    environment = Environment(loader=PackageLoader("esbench.reports", ""), autoescape=True, undefined=StrictUndefined)
    return environment.get_template("document.html").render(document=document)
