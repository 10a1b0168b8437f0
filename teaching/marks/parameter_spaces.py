"""Recover the parameter spaces (see teaching/draws.py) that a submitted notebook embeds.

They differ from the current ones if the instructor edited a problem after the download.
"""

import ast
import re
from typing import Any

from teaching.draws import OneOf

# A problem's number and its dict, whose "cases" key holds the parameter spaces.
DEFINITION_PATTERN = re.compile(r"^    (\d{1,3}): (\{'title': .*\}),\r?$", re.MULTILINE)
CONSTRUCTORS: dict[str, Any] = {"range": range, "OneOf": OneOf}


def parse_parameter_spaces(source: str) -> dict[int, list[Any]]:
    """Return each problem number's parameter spaces from `source`, without executing it."""
    spaces_by_problem = {}
    for problem_number, definition in DEFINITION_PATTERN.findall(source):
        try:
            fields = parse_literal(ast.parse(definition, mode="eval").body)
            spaces_by_problem[int(problem_number)] = fields["cases"]
        except (SyntaxError, ValueError, TypeError, LookupError, RecursionError, MemoryError):
            continue
    return spaces_by_problem


def parse_literal(node: Any) -> Any:
    """Extend `ast.literal_eval` to calls of CONSTRUCTORS."""
    match node:
        case ast.Call(func=ast.Name(id=name), args=arguments):
            return CONSTRUCTORS[name](*map(parse_literal, arguments))
        case ast.List(elts=elements):
            return [parse_literal(element) for element in elements]
        case ast.Dict(keys=keys, values=values):
            return dict(zip(map(parse_literal, keys), map(parse_literal, values), strict=True))
    return ast.literal_eval(node)


def estimate_input_size(params: Any) -> float:
    """Sum the magnitudes and lengths in `params`, to bound the cost of computing the answer."""
    if isinstance(params, dict):
        return estimate_input_size(list(params.values()))
    if isinstance(params, list):
        return len(params) + sum(map(estimate_input_size, params))
    return len(params) if isinstance(params, str) else min(abs(params), 1e300)  # within float range
