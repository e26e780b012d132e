"""An app whose pages each need a role, with the routes for logging in and out."""

from collections.abc import Mapping

from fastapi import APIRouter, Depends, FastAPI, Request, Response
from fastapi.responses import JSONResponse, RedirectResponse
from pydantic import Field

from paigow.api.auth.access import SESSION_LIFETIME_S, Access, has_role
from paigow.api.auth.users import Role
from paigow.api.http.bodies import JsonRoute
from paigow.api.http.pages import create_base_app, page_response
from paigow.common.forms import Form
from paigow.common.json_types import Json
from paigow.evidence.rounds.round_record import NoSuchRoundError


class LoginForm(Form):
    name: str = Field(max_length=200)
    password: str = Field(max_length=200, repr=False)


def create_app_with_login(
    access: Access, pages: Mapping[str, Role], *, fallback: str = ""
) -> FastAPI:
    """The first page is at the root. One who may not open that is sent to `fallback`."""
    app, first = create_base_app(with_schema=True), next(iter(pages))

    def open_page(request: Request) -> Response:
        name, role = request.scope["route"].path.strip("/"), access.role_of(request)
        if role is None or not has_role(role, pages[name or first]):
            return RedirectResponse(fallback if role and not name else f"login?next={name}")
        return page_response(name or first)

    for name in pages:
        app.get("/" if name == first else f"/{name}", include_in_schema=False)(open_page)
    app.get("/login", include_in_schema=False)(lambda: page_response("login"))
    app.include_router(_login_routes(access))

    @app.get("/api/me", dependencies=[Depends(access.require_role("viewer"))])
    def me(request: Request) -> Json:
        return {"role": access.role_of(request), "login": access.users is not None, "site": first}

    @app.exception_handler(NoSuchRoundError)
    def not_stored(request: Request, error: Exception) -> JSONResponse:
        return JSONResponse({"detail": str(error)}, 404)

    return app


def _login_routes(access: Access) -> APIRouter:
    router = APIRouter(prefix="/api", route_class=JsonRoute)

    @router.post("/login")
    def log_in(form: LoginForm, request: Request, response: Response) -> Json:
        token = access.log_in(request, form.name, form.password)
        secure = request.url.scheme == "https"
        response.set_cookie(
            access.cookie,
            token,
            SESSION_LIFETIME_S,
            secure=secure,
            httponly=True,
            samesite="strict",
        )
        return {}

    @router.post("/logout")
    def log_out(request: Request, response: Response) -> Json:
        access.log_out(request)
        response.delete_cookie(access.cookie)
        return {}

    return router
