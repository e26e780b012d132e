"""The base of every app, a table's, a pit's or a phone's: its pages, assets and refusals."""

import os
from importlib.metadata import version
from pathlib import Path

from fastapi import Depends, FastAPI, HTTPException, Request, Response
from fastapi.exception_handlers import http_exception_handler
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse, JSONResponse, RedirectResponse
from fastapi.staticfiles import StaticFiles

from paigow.api.auth.same_origin import refuse_other_sites
from paigow.common.errors import InputError
from paigow.common.forms import to_input_error

_STATIC = Path(__file__).parents[1] / "static"
_POLICY = "default-src 'self'; img-src 'self' data:; frame-ancestors 'none'; form-action 'self'"
_PAGE_HEADERS = {"Content-Security-Policy": _POLICY, "Cache-Control": "no-store"}


class _Assets(StaticFiles):
    """Serves scripts, styles and words. HTML needs its route's role check and headers."""

    def lookup_path(self, path: str) -> tuple[str, os.stat_result | None]:
        is_asset = path.endswith((".js", ".css", ".json"))
        return super().lookup_path(path) if is_asset else ("", None)


def create_base_app(*, with_schema: bool) -> FastAPI:
    """Build an app that serves /static, refuses other sites, and answers bad input with 400."""
    # FastAPI's own documentation pages load scripts from a CDN.
    app = FastAPI(
        title="paigow",
        version=version("paigow"),
        docs_url=None,
        redoc_url=None,
        openapi_url="/openapi.json" if with_schema else None,
        dependencies=[Depends(refuse_other_sites)],
    )
    app.mount("/static", _Assets(directory=_STATIC))

    @app.exception_handler(404)
    async def handle_not_found(request: Request, error: HTTPException) -> Response:
        opens_a_page = request.headers.get("sec-fetch-dest") == "document"
        if opens_a_page and "route" not in request.scope:
            return RedirectResponse("/")  # the page's name was mistyped
        return await http_exception_handler(request, error)

    @app.exception_handler(InputError)
    def handle_bad_input(request: Request, error: InputError) -> JSONResponse:
        return JSONResponse({"detail": str(error)}, status_code=400)

    @app.exception_handler(RequestValidationError)
    def handle_bad_form(request: Request, error: RequestValidationError) -> JSONResponse:
        return handle_bad_input(request, to_input_error(error.errors()))

    return app


def page_response(name: str) -> FileResponse:
    """Return a page's HTML, with the policy against framing."""
    folder = "table" if name == "index" else name
    return FileResponse(_STATIC / folder / f"{folder}.html", headers=_PAGE_HEADERS)
