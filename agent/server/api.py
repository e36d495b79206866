"""The routes that LangGraph has none for: teams, a user's threads, and files."""

from dataclasses import replace

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from agent.engine.steps.route import MAX_MESSAGE_CHARACTERS
from agent.server import uploads
from agent.server.backend import backend_of, json_body
from agent.server.chat import chat_stream
from agent.server.desks import thread_of
from agent.server.limits import limits
from agent.server.teams import describe, graph_named, graph_names
from agent.server.threads import is_served, new_thread, thread_in_path
from agent.server.views import summary, thread_view
from agent.server.writes import title_in
from agent.store.activity import recent_threads
from agent.store.threads import save_thread


async def teams(request: Request) -> Response:
    backend = backend_of(request)
    names = await graph_names(backend)
    sizes = {"upload_bytes": limits().upload_bytes, "message_characters": MAX_MESSAGE_CHARACTERS}
    return JSONResponse(
        {"default": names[0], "user": backend.user, **sizes, "teams": list(map(describe, names))}
    )


async def served_files(request: Request) -> Response:
    return JSONResponse({"files": await run_in_threadpool(uploads.files_read, await thread_of(request))})


async def threads(request: Request) -> Response:
    backend = backend_of(request)
    if request.method == "POST":
        graph = await graph_named(backend, (await json_body(request)).get("team"))
        return JSONResponse(summary(await new_thread(backend, graph, {})))
    recent = await run_in_threadpool(recent_threads, backend.user, request.query_params.get("search", ""))
    listed = [
        summary(each) | {"used": used}
        for each, used in recent
        if each.team and await is_served(backend, each)
    ]
    return JSONResponse({"threads": listed})


async def thread(request: Request) -> Response:
    if request.method == "PATCH":
        renamed = replace(await thread_in_path(request), title=await title_in(request))
        await run_in_threadpool(save_thread, renamed)
        return JSONResponse(summary(renamed))
    return JSONResponse(await thread_view(request, request.path_params["thread_id"]))


async def thread_files(request: Request) -> Response:
    return JSONResponse({"files": await run_in_threadpool(uploads.files_read, await thread_in_path(request))})


async def upload(request: Request) -> Response:
    thread, name = await thread_in_path(request), request.path_params["name"]
    if request.method == "PUT":
        return JSONResponse({"name": name, "bytes": await uploads.save_upload(request, thread, name)})
    await run_in_threadpool(uploads.delete_upload, thread, name)
    return Response(status_code=204)


routes = [
    Route("/api/v1/chat/stream", chat_stream, methods=["POST"]),
    Route("/api/v1/teams", teams),
    Route("/api/v1/files", served_files),
    Route("/api/v1/threads", threads, methods=["GET", "POST"]),
    Route("/api/v1/threads/{thread_id}", thread, methods=["GET", "PATCH"]),
    Route("/api/v1/threads/{thread_id}/files", thread_files),
    Route("/api/v1/threads/{thread_id}/files/{name:path}", upload, methods=["PUT", "DELETE"]),
]
