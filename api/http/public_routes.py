"""Which routes are public. The rest serve the pages, and the schema marks them as private."""

from fastapi import FastAPI

from paigow.common.json_types import Json

_OF_BOTH = "/healthz /metrics /api/rounds"
PUBLIC_TABLE_ROUTES = f"""{_OF_BOTH}
    /api/events /api/read /api/banker /api/settle/tile /api/settle/group
    /api/sheet /api/rounds/{{label}}/export /api/rounds.csv /api/accounts.csv /api/rules /api/judge
    /api/deal /api/evening /api/advise /api/odds /api/ranks""".split()
PUBLIC_PIT_ROUTES = f"{_OF_BOTH} /api/tables /api/report /api/report.csv".split()


def mark_private_routes(app: FastAPI, public: list[str]) -> None:
    unmarked = app.openapi

    def marked() -> Json:
        schema = unmarked()
        for path, operations in schema["paths"].items():
            for operation in operations.values():
                operation["tags"] = ["public" if path in public else "private"]
        return schema

    app.openapi = marked  # type: ignore[method-assign]
