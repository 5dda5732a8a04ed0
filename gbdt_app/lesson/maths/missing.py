"""A request may name a round, a row or a node that only an earlier model had."""


class NotInModel(Exception):
    """Says that a request is out of date. It is no LookupError, so that a bug is never taken for it."""


def require(is_in_model: object) -> None:
    if not is_in_model:
        raise NotInModel
