"""Serving HTTP: ports, TLS, request bodies, responses and pages."""
