"""Why a request failed, and the middleware that turns an unsuccessful HTTP status into such a failure."""

from http.client import responses

from scrapy import Request, exceptions
from scrapy.http import Response

from crawlers.spiders.items import FailureKind, too_large

MAX_REDIRECTS = 10
GONE_STATUSES = (404, 410)
THROTTLED_STATUSES = (429, 430)  # Shopify throttles with 430
TRANSIENT_STATUSES = [408, *THROTTLED_STATUSES, *range(500, 600)]
_TRANSIENT_ERRORS: dict[type[BaseException], str] = {
    exceptions.DownloadTimeoutError: "the request timed out",
    exceptions.ResponseDataLossError: "the download was truncated",
    exceptions.DecompressionError: "the download was damaged",
    exceptions.CannotResolveHostError: "the host's name is not known",
    exceptions.DownloadConnectionRefusedError: "no connection could be made",
    exceptions.DownloadFailedError: "the connection was lost",
}


class FetchError(exceptions.IgnoreRequest):
    """A request failed or was not sent. The reason never repeats the URL, which may hold a person's name."""

    def __init__(self, reason: str, kind: FailureKind = "permanent", status: int | None = None) -> None:
        super().__init__(reason)
        self.reason, self.kind, self.status = reason, kind, status


class HttpStatusMiddleware:
    """Sends a response to the errback unless it is a whole body, or a 304 to a conditional request."""

    def process_response(self, request: Request, response: Response) -> Response:
        status = response.status
        if status in (200, 203) or (status == 304 and request.meta.get("validators")):
            return response
        if 300 <= status < 400:  # Scrapy's RedirectMiddleware has followed all others
            raise FetchError("it redirects to something that is not a web address", status=status)
        reason = f"the server answered {status} {responses.get(status, '')}".strip()
        if status in GONE_STATUSES:
            raise FetchError(reason, "gone", status)
        raise FetchError(reason, "transient" if status in TRANSIENT_STATUSES else "permanent", status)


def as_fetch_error(error: BaseException, request: Request) -> FetchError:
    """Describe any exception that downloading `request` raised, in words that users can read."""
    if isinstance(error, FetchError):
        return error
    if isinstance(error, exceptions.DownloadCancelledError) or "DOWNLOAD_MAXSIZE" in str(error):
        return FetchError(too_large(request.meta["download_maxsize"]))
    if "max redirections" in str(error):
        return FetchError(f"it redirects in a loop, or over {MAX_REDIRECTS} times")
    if "CERTIFICATE_VERIFY_FAILED" in str(error) or "SSLCertVerificationError" in str(error):
        return FetchError("the server's certificate is not trusted")
    if reason := _TRANSIENT_ERRORS.get(type(error)):
        return FetchError(reason, "transient")
    if isinstance(error, OSError):
        return FetchError(error.strerror or "the connection was lost", "transient")
    return FetchError(f"it cannot be requested ({type(error).__name__})")
