"""The routes by which a table reports on itself: Prometheus metrics, and a health check."""

from fastapi import APIRouter, Response
from fastapi.responses import JSONResponse
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from paigow.runtime.live.table_runtime import TableRuntime

_UNHEALTHY_STATUSES = ("lost", "dark", "frozen", "failed")


def metrics_routes(runtime: TableRuntime) -> APIRouter:
    """Build the route that Prometheus scrapes."""
    router = APIRouter()

    @router.get("/metrics", response_class=Response)
    def metrics() -> Response:
        return Response(generate_latest(runtime.metrics.registry), media_type=CONTENT_TYPE_LATEST)

    return router


def health_routes(runtime: TableRuntime) -> APIRouter:
    """Build the health check, which needs no login."""
    router = APIRouter()

    @router.get("/healthz")
    def health() -> JSONResponse:
        """503 while the camera is lost, dark or frozen, or reading or recording fails."""
        status = runtime.state["status"]
        evidence = runtime.state["evidence"]
        if evidence and evidence["trouble"]:
            return JSONResponse({"status": status, "unrecorded": True}, 503)
        return JSONResponse({"status": status}, 503 if status in _UNHEALTHY_STATUSES else 200)

    return router
