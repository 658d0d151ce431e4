"""The errors that a user can cause, and cure."""


class InputError(ValueError):
    """Something the user gave is wrong. The message says where, and what to do."""


class TreeError(InputError):
    """A bracketed or CoNLL-U tree is malformed."""


def missing_extra(what: str, extra: str) -> str:
    return f"{what} needs an extra; run: pip install '.[{extra}]', with scpg's folder or wheel in place of the dot"
