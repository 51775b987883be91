"""Runs a Spark job as a dry run, and sends what it would write to invaract-lint."""
