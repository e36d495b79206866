"""One HTTP client for each endpoint and event loop, since connections belong to the loop that opened them."""

import asyncio
import ssl
from urllib.parse import urlsplit

import httpx2

from agent.lang.messages import msg
from agent.models.endpoint import Endpoint
from agent.models.errors import SetupError

_clients: dict[tuple[asyncio.AbstractEventLoop, Endpoint], asyncio.Future[httpx2.AsyncClient]] = {}


async def connection(endpoint: Endpoint) -> httpx2.AsyncClient:
    loop = asyncio.get_running_loop()
    if (loop, endpoint) not in _clients:
        for stale in [key for key in list(_clients) if key[0].is_closed()]:
            _clients.pop(stale, None)
        _clients[loop, endpoint] = loop.run_in_executor(None, _client, endpoint)  # it reads files
    return await asyncio.shield(_clients[loop, endpoint])


def _client(endpoint: Endpoint) -> httpx2.AsyncClient:
    url = urlsplit(endpoint.url)
    is_azure = "api-version=" in url.query and "/openai/deployments/" in url.path
    key = {"api-key": endpoint.key} if is_azure else {"authorization": f"Bearer {endpoint.key}"}
    try:
        return httpx2.AsyncClient(
            headers=key if endpoint.key else {},
            auth=httpx2.Auth() if endpoint.key else None,  # the key wins over a password in the address
            limits=httpx2.Limits(max_connections=None, max_keepalive_connections=20),
            # Plain HTTP need not wait for the certificates to load.
            verify=url.scheme != "http" or ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT),
            trust_env=url.hostname not in ("127.0.0.1", "localhost", "::1"),
        )
    except (ValueError, httpx2.InvalidURL):  # its text may quote the proxy's password
        raise SetupError(
            msg(
                "ALL_PROXY, HTTPS_PROXY or HTTP_PROXY cannot be used. A proxy's address starts with "
                "http://, https://, socks5:// or socks5h://."
            )
        ) from None
