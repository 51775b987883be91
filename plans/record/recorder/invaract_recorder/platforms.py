"""Stand-ins for what Databricks notebooks and AWS Glue give to a job."""

import argparse
import logging
import sys
from types import SimpleNamespace
from typing import Any

from pyspark.sql import SparkSession, SQLContext

from .host import Host
from .modules import provide

GLUE_TRANSFORMS = "ApplyMapping DropFields DropNullFields Filter Join Map Relationalize RenameField ResolveChoice SelectFields"


class Refusing:
    """Refuses, by name, any use of an attribute that it was not given."""

    def __init__(self, host: Host, name: str, **members: Any) -> None:
        vars(self).update(members, _host=host, _name=name)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return Refusing(self._host, f"{self._name}.{name}")

    def __call__(self, *_: Any, **__: Any) -> None:
        self._host.refuse(self._name)


def ignore(*_: Any, **__: Any) -> None:
    pass


def install(host: Host, session: SparkSession, job: dict[str, Any]) -> dict[str, Any]:
    """Returns a notebook's globals."""
    provide_glue(host, session)
    dbutils = make_dbutils(host, job)
    notebook = {"spark": session, "sc": session.sparkContext, "dbutils": dbutils, "display": ignore, "displayHTML": ignore}
    setattr(type(session.range(0)), "display", ignore)
    provide("pyspark.dbutils", DBUtils=lambda *_: dbutils)
    provide("databricks")
    provide("databricks.sdk")
    provide("databricks.sdk.runtime", **notebook)
    return notebook


def make_dbutils(host: Host, job: dict[str, Any]) -> Refusing:
    defaults: dict[str, str] = {}

    def declare(name: str, defaultValue: str = "", *_: Any, **__: Any) -> None:
        defaults[name] = defaultValue

    def widget(name: str) -> str:
        parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
        parser.add_argument(f"--{name}", dest="value", default=job["params"].get(name, defaults.get(name)))
        value: str = parser.parse_known_args(job["args"])[0].value
        if value is None:
            raise KeyError(f"the widget '{name}' has no value: give it under the job's 'params', or as --{name} in its 'args'")
        return value

    widgets = SimpleNamespace(
        text=declare, dropdown=declare, combobox=declare, multiselect=declare, get=widget, remove=ignore, removeAll=ignore
    )
    return Refusing(
        host,
        "dbutils",
        widgets=widgets,
        secrets=SimpleNamespace(get=lambda scope, key: host.ask(kind="secret", text=f"{scope}/{key}")["name"]),
        notebook=Refusing(host, "dbutils.notebook", exit=lambda _: sys.exit(0)),
    )


def resolved_options(args: list[str], options: list[str]) -> dict[str, str]:
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
    for option in options:
        parser.add_argument(f"--{option}", default="job" if option == "JOB_NAME" else None)
    resolved = vars(parser.parse_known_args(args[1:])[0])
    if missing := [f"--{name}" for name, value in resolved.items() if value is None]:
        raise KeyError(f"the job needs {', '.join(missing)} in its 'args'")
    return resolved


def provide_glue(host: Host, session: SparkSession) -> None:
    def context(*_: Any, **__: Any) -> Refusing:
        return Refusing(
            host, "DynamicFrames: GlueContext", spark_session=session, get_logger=lambda: logging.getLogger("glue"), sql=session.sql
        )

    frames = Refusing(host, "DynamicFrame")
    provide("awsglue", DynamicFrame=frames)
    provide("awsglue.utils", getResolvedOptions=resolved_options)
    provide("awsglue.context", GlueContext=context, SQLContext=SQLContext)
    provide("awsglue.job", Job=lambda *_: SimpleNamespace(init=ignore, commit=ignore))
    provide("awsglue.dynamicframe", DynamicFrame=frames, DynamicFrameCollection=frames)
    provide("awsglue.transforms", **{name: Refusing(host, f"DynamicFrames: {name}") for name in GLUE_TRANSFORMS.split()})
