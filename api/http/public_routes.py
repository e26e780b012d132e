"""Which routes are public. The rest serve the pages, and the schema marks them as private."""

from collections.abc import Collection

from fastapi import FastAPI

from paigow.common.json_types import JsonObject

PUBLIC_TABLE_ROUTES = (
    "/healthz",
    "/metrics",
    "/api/events",
    "/api/read",
    "/api/banker",
    "/api/settle/tile",
    "/api/settle/group",
    "/api/sheet",
    "/api/rounds",
    "/api/rounds/{label}/export",
    "/api/rounds.csv",
    "/api/accounts.csv",
    "/api/rules",
    "/api/judge",
    "/api/deal",
    "/api/evening",
    "/api/advise",
    "/api/odds",
    "/api/ranks",
)
PUBLIC_PIT_ROUTES = (
    "/healthz",
    "/metrics",
    "/api/tables",
    "/api/rounds",
    "/api/report",
    "/api/report.csv",
)


def mark_private_routes(app: FastAPI, public_paths: Collection[str]) -> None:
    """Make the app's OpenAPI schema tag each route as `public` or `private`."""
    build_schema = app.openapi

    def build_tagged_schema() -> JsonObject:
        schema = build_schema()
        for path, operations in schema["paths"].items():
            for operation in operations.values():
                operation["tags"] = ["public" if path in public_paths else "private"]
        return schema

    app.openapi = build_tagged_schema  # type: ignore[method-assign, assignment]
