"""Errors a user can act on. Each message is one sentence with the cause and the next step."""


class EsbenchError(Exception):
    """The base of every error that esbench raises on purpose."""


class InputError(EsbenchError):
    """A file or value that the user gave cannot be used."""


class SetupError(EsbenchError):
    """This machine lacks something: Java, the model, disk space, a download."""


class ServerError(EsbenchError):
    """Elasticsearch is down, refuses the request, or answered only in part."""


class StoreError(EsbenchError):
    """An index or a record is missing, or was built with other settings."""
