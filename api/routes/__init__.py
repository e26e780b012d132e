"""A table's routes, a module a topic. The pit shares those of `login`.

A route function's name and docstring are published in /openapi.json.
"""
