"""The REST application beside a program's own routes, and a JSON-RPC application with a method of its own."""

import asyncio

import httpx
from a2a.server.agent_execution import AgentExecutor
from a2a.server.apps import A2AFastAPIApplication, A2ARESTFastAPIApplication
from a2a.server.apps.jsonrpc.fastapi_app import A2AFastAPI
from a2a.server.apps.jsonrpc.jsonrpc_app import DefaultCallContextBuilder
from a2a.server.apps.rest.rest_adapter import RESTAdapter
from a2a.server.request_handlers import DefaultRequestHandler
from a2a.server.tasks import InMemoryTaskStore
from a2a.types import A2AError, AgentCapabilities, AgentCard, InvalidParamsError, JSONRPCRequest
from a2a.utils import new_agent_text_message
from a2a.utils.errors import ServerError
from fastapi import Depends, Header, HTTPException, Request


class Greeter(AgentExecutor):
    async def execute(self, context, event_queue):
        if context.get_user_input() == "nobody":
            raise ServerError(error=InvalidParamsError(message="needs a name"))
        place = context.call_context.state.get("place")
        await event_queue.enqueue_event(new_agent_text_message(f"hello {context.get_user_input()} of {place}"))

    async def cancel(self, context, event_queue):
        pass


class WithPlace(DefaultCallContextBuilder):
    def build(self, request):
        context = super().build(request)
        context.state["place"] = request.headers.get("x-place")
        return context


class WithPing(A2AFastAPIApplication):
    async def _handle_requests(self, request: Request):
        call = JSONRPCRequest.model_validate(await request.json())
        if call.method == "ping":
            return self._generate_error_response(call.id, A2AError(root=InvalidParamsError(data={"pong": 1})))
        return await super()._handle_requests(request)


def require_key(x_key: str = Header("")):
    if x_key != "open":
        raise HTTPException(401)


card = AgentCard(
    name="Greeter",
    description="Greets",
    url="http://greeter.test/",
    preferred_transport="HTTP+JSON",
    version="1",
    default_input_modes=["text"],
    default_output_modes=["text"],
    capabilities=AgentCapabilities(),
    skills=[],
)
handler = DefaultRequestHandler(Greeter(), InMemoryTaskStore())
rest = A2ARESTFastAPIApplication(card, handler, context_builder=WithPlace()).build(dependencies=[Depends(require_key)])
rest.get("/tasks")(lambda: "own tasks")
rest.get("/admin/health")(lambda: "well")
both = A2AFastAPI(title="Both")
WithPing(card, handler).add_routes_to_app(both, rpc_url="/rpc")
for (path, method), endpoint in RESTAdapter(card, handler).routes().items():
    both.add_api_route(path, endpoint, methods=[method])


async def main():
    for app in (rest, both):
        http = httpx.AsyncClient(transport=httpx.ASGITransport(app=app), base_url="http://greeter.test")
        print((await http.get("/v1/tasks/1")).status_code)
        http.headers.update({"x-key": "open", "x-place": "Turku"})
        for name in ("Ines", "nobody"):
            message = {"messageId": "m", "role": "ROLE_USER", "content": [{"text": name}]}
            response = await http.post("/v1/message:send", json={"message": message})
            reply = response.json()["message"]
            print(response.status_code, reply if isinstance(reply, str) else reply["content"])
        print((await http.get("/v1/tasks/1")).json(), (await http.get("/v1/card")).status_code)
        print((await http.get("/.well-known/agent-card.json")).json()["preferredTransport"])
        print((await http.get("/admin/health")).json(), (await http.get("/openapi.json")).status_code)
    for method in ("ping", "message/stream"):
        message = {"messageId": "m", "role": "user", "parts": [{"kind": "text", "text": "Ines"}]}
        body = {"jsonrpc": "2.0", "id": 1, "method": method, "params": {"message": message}}
        print(sorted((await http.post("/rpc", json=body)).json()["error"].items()))
    own = httpx.AsyncClient(transport=httpx.ASGITransport(app=rest), headers={"x-key": "open"})
    print((await own.get("http://greeter.test/tasks")).json())


asyncio.run(main())
