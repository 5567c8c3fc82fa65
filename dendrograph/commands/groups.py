"""Options that are declared once, as the fields of a dataclass, and given to several commands."""

from collections.abc import Callable
from dataclasses import fields, is_dataclass
from functools import wraps
from inspect import Parameter, signature
from typing import Any


def with_groups(command: Callable[..., None]) -> Callable[..., None]:
    """Show Typer the fields of each parameter that is a dataclass, and hand the command one."""
    groups: dict[str, Any] = {}
    shown: list[Parameter] = []
    for own in signature(command).parameters.values():
        if is_dataclass(own.annotation):
            groups[own.name] = own.annotation
            shown += [
                Parameter(f.name, Parameter.KEYWORD_ONLY, default=f.default, annotation=f.type)
                for f in fields(own.annotation)
            ]
        else:
            shown.append(own)

    @wraps(command)
    def run(**given: Any) -> None:
        for name, group in groups.items():
            given[name] = group(**{f.name: given.pop(f.name) for f in fields(group)})
        command(**given)

    run.__signature__ = signature(command).replace(parameters=shown)  # type: ignore[attr-defined]
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in shown}
    return run
