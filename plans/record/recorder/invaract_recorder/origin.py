"""Tells the job's own code from installed libraries."""

import functools
import os
import sys
import sysconfig

INSTALLED = tuple(
    os.path.realpath(folder) + os.sep
    for folder in (sysconfig.get_path("stdlib"), os.path.dirname(__file__), os.environ.get("SPARK_HOME"))
    if folder
)


@functools.cache
def is_job_code(file: str) -> bool:
    path = os.path.realpath(file)
    packaged = {"site-packages", "dist-packages"} & set(path.split(os.sep))
    return not file.startswith("<") and not packaged and not path.startswith(INSTALLED)


_opened: set[str] = set()
_written: set[str] = set()


def watch_opened_files() -> None:
    """A job's SQL and settings files shape its plan as much as its modules do."""

    def audit(event: str, args: tuple[object, ...]) -> None:
        if event == "open" and isinstance(args[0], (str, os.PathLike)) and isinstance(args[2], int):
            writes = args[2] & (os.O_WRONLY | os.O_RDWR)
            (_written if writes else _opened).add(os.path.abspath(args[0]))

    sys.addaudithook(audit)


def source_files() -> list[str]:
    """Returns the job's modules, and the files that it only read."""
    modules = {getattr(module, "__dict__", {}).get("__file__") for module in list(sys.modules.values())}
    files = {os.path.abspath(file) for file in modules if isinstance(file, str)} | (_opened - _written)
    return sorted(file for file in files if is_job_code(file) and os.path.isfile(file) and not file.endswith(".pyc"))
