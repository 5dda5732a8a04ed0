from gbdt_engine._errors import InputError

__all__ = ["InputError"]
