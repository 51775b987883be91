"""Gives each Python function that enters a plan a digest of its source."""

import ast
import functools
import hashlib
import importlib
import inspect
import linecache
import re
import sys
import types
from typing import Any

from pyspark import Broadcast

from . import origin
from .host import Host


def install(host: Host, params: dict[str, str]) -> None:
    module: Any = importlib.import_module("pyspark.sql.udf")
    wrap = module._wrap_function

    def wrap_and_remember(context: Any, function: Any, *args: Any, **named: Any) -> Any:
        wrapped = wrap(context, function, *args, **named)
        text = Describer(params).describe(function)
        host.jvm.invaract.Walker.remember(wrapped, hashlib.sha256(text.encode()).hexdigest()[:16])
        return wrapped

    module._wrap_function = wrap_and_remember
    setattr(importlib.import_module("pyspark.sql.udtf"), "_wrap_function", wrap_and_remember)


class Describer:
    """Spells out a function with all that it refers to, free of comments, layout and addresses."""

    def __init__(self, params: dict[str, str]) -> None:
        self.names = {value: name for name, value in params.items()}
        self.seen: dict[int, Any] = {}

    def describe(self, value: Any) -> str:
        if isinstance(value, (str, int, float)) and str(value) in self.names:
            return "${" + self.names[str(value)] + "}"
        if isinstance(value, (str, bytes, int, float, type(None))):
            return repr(value)
        if id(value) in self.seen:
            return "..."
        self.seen[id(value)] = value
        if isinstance(value, types.FunctionType):
            return self.function(value)
        if isinstance(value, types.ModuleType):
            return value.__name__
        if isinstance(value, (set, frozenset)):
            return str(sorted(map(self.describe, value)))
        return str([self.describe(part) for part in parts_of(value)])

    def function(self, function: types.FunctionType) -> str:
        code = function.__code__
        captured = [cell.cell_contents for cell in function.__closure__ or () if cell != types.CellType()]
        if not origin.is_job_code(code.co_filename):
            # A library's decorator may wrap the job's function.
            return function.__qualname__ + self.describe([each for each in captured if callable(each)])
        names = names_in(code)
        used = [function.__globals__[name] for name in names if name in function.__globals__]
        own_modules = [each for each in (*used, *captured) if inspect.ismodule(each) and is_own(each)]
        members = [vars(module)[name] for module in own_modules for name in names if name in vars(module)]
        return source_of(code) + self.describe([captured, used, members, function.__defaults__, function.__kwdefaults__])


def is_own(value: Any) -> bool:
    module = value if inspect.ismodule(value) else sys.modules.get(value.__module__)
    return origin.is_job_code(getattr(module, "__file__", None) or "<built-in>")


def parts_of(value: Any) -> list[Any]:
    if isinstance(value, dict):
        fallback = getattr(value, "default_factory", None)
        return [part for entry in value.items() for part in entry] + ([fallback] if fallback else [])
    if isinstance(value, (list, tuple)):
        return list(value)
    if isinstance(value, functools.partial):
        return [value.func, value.args, value.keywords]
    if isinstance(value, (types.MethodType, staticmethod, classmethod)):
        return [value.__func__, getattr(value, "__self__", None)]
    if isinstance(value, property):
        return [value.fget]
    if isinstance(value, Broadcast):
        return [value.value]
    if isinstance(value, type):
        members = {name: member for name, member in vars(value).items() if callable(member) or not name.startswith("__")}
        return [members, value.__bases__] if is_own(value) else [value.__qualname__]
    if is_own(type(value)):
        return [type(value), getattr(value, "__dict__", None)]
    if hasattr(value, "__wrapped__"):
        return [value.__wrapped__]
    text = re.sub(r" at 0x\w+", "", repr(value))
    # A long pattern, a pandas table and a NumPy array print only in part.
    if isinstance(value, re.Pattern) and repr(value.pattern) not in text:
        return [text, value.pattern]
    if ".." in text and hasattr(value, "to_csv"):
        return [value.to_csv()]
    if "..." in text and hasattr(value, "tolist"):
        return [value.tolist()]
    return [text]


def names_in(code: types.CodeType) -> list[str]:
    inner = [name for constant in code.co_consts if isinstance(constant, types.CodeType) for name in names_in(constant)]
    return sorted({*code.co_names, *inner})


def source_of(code: types.CodeType) -> str:
    """Returns the body and arguments of the functions that start on the code's first line."""
    found, lambdas = [], []
    for node in ast.walk(ast.parse("".join(linecache.getlines(code.co_filename)))):
        if isinstance(node, ast.Lambda) and code.co_name == "<lambda>" and node.lineno == code.co_firstlineno:
            found.append(ast.unparse(node))
            lambdas.append(node)
        elif isinstance(node, ast.FunctionDef) and min([node.lineno, *(d.lineno for d in node.decorator_list)]) == code.co_firstlineno:
            body = node.body[1:] if ast.get_docstring(node) else node.body
            found.append("\n".join(ast.unparse(part) for part in (node.args, *body)))
    if lambdas and not set(lambdas) <= set(ast.walk(lambdas[0])):
        return lambda_among(lambdas, code)
    return "\n".join(found) or code.co_code.hex()


def lambda_among(lambdas: list[ast.Lambda], code: types.CodeType) -> str:
    """Tells the lambdas of one line apart by their columns, which Python has from 3.11 on, or else by their code."""
    starts = [(line, column) for line, _, column, _ in getattr(code, "co_positions", list)() if column]
    for node in lambdas:
        if any((node.lineno, node.col_offset) <= start < (node.end_lineno, node.end_col_offset) for start in starts):
            return ast.unparse(node)
    constants = [constant for constant in code.co_consts if not isinstance(constant, types.CodeType)]
    return str([[ast.unparse(node) for node in lambdas], code.co_code.hex(), code.co_names, constants])
