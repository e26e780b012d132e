"""The forms and query parameters that requests carry, a module a topic.

A form's name and docstring are published in /openapi.json.
"""
