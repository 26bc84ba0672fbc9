"""The FastAPI application. It only reads the warehouse, and keeps nothing that a shopper sends."""

from importlib.metadata import version
from pathlib import Path
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi_swagger import patch_fastapi
from pydantic import BaseModel
from starlette.middleware.body_limit import RequestBodyLimitMiddleware

from orchestration.web.api.form import form_routes
from orchestration.web.api.live_warehouse import LiveWarehouse
from orchestration.web.api.schemas import (
    Fault,
    Recommendation,
    RecommendRequest,
    Refusal,
    SizeAdvice,
    SizeRequest,
    field_named_in,
)
from warehouse.asking import Row, ask
from warehouse.errors import UserError
from warehouse.home import Home

HERE = Path(__file__).parent
MAX_REQUEST_BYTES = 16_384  # a request with every field takes about 600

_REFUSALS: dict[int | str, dict[str, Any]] = {
    413: {"description": f"The request is over {MAX_REQUEST_BYTES:,} bytes."},
    422: {"model": Refusal, "description": "A field is missing, unknown or wrong."},
}


def create_app(home: Home) -> FastAPI:
    warehouse = LiveWarehouse(home)
    app = FastAPI(
        title="Dressform",
        version=version("dressform"),
        description="Garments and sizes for a body. Nothing that is sent is stored or logged.",
        docs_url=None,  # FastAPI's own pages load their scripts from the internet
        redoc_url=None,
        swagger_ui_oauth2_redirect_url=None,
        # Its OpenTelemetry support would record refused values wherever the environment names a collector.
        telemetry={"exclude": lambda _: True, "auto_configure": False},
        exception_handlers={RequestValidationError: _refuse},
    )
    patch_fastapi(app, redirect_from_root_to_docs=False, title="Dressform's API")
    app.add_middleware(RequestBodyLimitMiddleware, max_body_size=MAX_REQUEST_BYTES)
    app.include_router(form_routes(home, warehouse))

    def call_macro(query: Path, request: BaseModel) -> list[Row]:
        try:
            with warehouse.cursor() as cursor:
                return ask(cursor, query, **request.model_dump())
        except UserError as error:
            place = filter(None, ("body", field_named_in(str(error))))
            raise RequestValidationError([{"loc": list(place), "msg": str(error)}]) from None

    @app.post("/recommend", response_model=list[Recommendation], responses=_REFUSALS)
    def recommend(request: RecommendRequest) -> list[Row]:
        """The garments that suit her best, each with her size. Those known to fit come first."""
        return call_macro(HERE / "recommend.sql", request)

    @app.post("/size", response_model=list[SizeAdvice], responses=_REFUSALS)
    def size(request: SizeRequest) -> list[Row]:
        """Her size in each garment of a category. A garment whose sizes are unknown is left out."""
        # Filtered here, since DuckDB would push a WHERE into the macro and skip its checks on the request.
        rows = call_macro(HERE / "size.sql", request)
        return [row for row in rows if request.garment_id in (None, row["garment_id"])]

    return app


async def _refuse(request: Request, error: RequestValidationError) -> Response:
    """Answer in FastAPI's usual format, but without the input, which may not be valid JSON (such as NaN)."""
    faults = [
        Fault(loc=list(each["loc"]), msg=each["msg"].removeprefix("Value error, ")) for each in error.errors()
    ]
    if [fault.loc for fault in faults] == [["body"]] and "json" not in request.headers.get(
        "Content-Type", ""
    ):
        faults[0].msg = "Send a JSON object, with the header `Content-Type: application/json`."
    return Response(Refusal(detail=faults).model_dump_json(), 422, media_type="application/json")
