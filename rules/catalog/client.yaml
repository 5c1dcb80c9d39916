- code: A2A501
  name: client-call
  level: fix
  why: >-
    On 1.x `send_message` takes a whole request and yields `StreamResponse` objects. It no longer adds the updates up to
    a task, and a test for `tuple`, `Message` or `Task` is false for every event. Other calls have new names.
  examples:
    - before: |
        from a2a.client import Client
        from a2a.types import Message


        async def ask(client: Client, message: Message):
            async for task, _ in client.send_message(message):
                print(task.id)
      after: |
        from a2a.client import Client
        from a2a.types import Message, SendMessageRequest

        from _a2a_compat import with_running_task


        async def ask(client: Client, message: Message):
            async for task, _ in with_running_task(
                client.send_message(SendMessageRequest(message=message))
            ):
                print(task.id)
    - before: |
        from a2a.types import Message


        async def forward(bot, message: Message):
            await bot.send_message(message.message_id)

- code: A2A502
  name: call-context
  level: fix
  why: >-
    A call on 1.x takes no `extensions`, and ignores the `http_kwargs` in its context's state, credentials included.
    Headers and the timeout are fields of the context; other httpx options belong on the httpx client.
  examples:
    - before: |
        from a2a.client import Client


        async def fetch(client: Client, query):
            return await client.get_task(query, extensions=["urn:trace"])
      after: |
        from a2a.client import Client

        from _a2a_compat import call_context


        async def fetch(client: Client, query):
            return await client.get_task(query, context=call_context(extensions=["urn:trace"]))
    - before: |
        from a2a.client import ClientCallContext
        from a2a.types import TextPart

        context = ClientCallContext(state={"http_kwargs": {"auth": ("ann", "secret")}})
      reported: true
    - before: |
        from a2a.client import ClientCallContext

        context = ClientCallContext(state={"sessionId": "s1"})

- code: A2A503
  name: client-config
  level: fix
  why: >-
    `ClientConfig` has other options on 1.x, and accepts an assignment to an old one without effect. The factory also puts
    `A2A-Version: 1.0` on the httpx client that it is given, which breaks hand-written calls through that client.
  examples:
    - before: |
        from a2a.client import ClientConfig

        config = ClientConfig(supported_transports=["JSONRPC"])
      after: |
        from a2a.client import ClientConfig

        config = ClientConfig(supported_protocol_bindings=["JSONRPC"])
    - before: |
        from a2a.client import ClientConfig

        config = ClientConfig(streaming=False)

- code: A2A504
  name: client-factory
  level: fix
  why: >-
    1.x has no `ClientFactory.connect` and no consumers. It picks its protocol by the version on the card, which 0.3
    ignored, and refuses a card that says 0.2.
  examples:
    - before: |
        from a2a.client import ClientFactory


        async def open_client(url):
            return await ClientFactory.connect(url)
      after: |
        from _a2a_compat import connect_client


        async def open_client(url):
            return await connect_client(url)
    - before: |
        from a2a.client import ClientConfig, ClientFactory

        factory = ClientFactory(ClientConfig())

- code: A2A505
  name: envelope
  level: fix
  why: >-
    1.x keeps JSON-RPC envelopes to itself. `SendMessageRequest` now means what was inside one, and the `id` of a
    `GetTaskRequest` is the task's. `apply` drops a request's envelope unless the program looks at it.
  examples:
    - before: |
        from a2a.client import A2AClient
        from a2a.types import GetTaskRequest, TaskQueryParams


        async def fetch(client: A2AClient, task_id):
            response = await client.get_task(GetTaskRequest(id=1, params=TaskQueryParams(id=task_id)))
            return response.root.result
      after: |
        from a2a.types import GetTaskRequest

        from _a2a_compat import JsonRpcClient


        async def fetch(client: JsonRpcClient, task_id):
            response = await client.get_task(GetTaskRequest(id=task_id))
            return response.result
    - before: |
        from a2a.types import GetTaskRequest

        request = GetTaskRequest(id="t1", history_length=2)

- code: A2A506
  name: client-error
  level: fix
  why: >-
    On 1.x an agent's errors arrive as `TaskNotFoundError` and its siblings, which `except A2AClientError` lets through.
    HTTP and JSON failures have no class of their own, and every error has another text.
  examples:
    - before: |
        from a2a.client import A2AClientHTTPError


        async def status_of(call):
            try:
                await call
            except A2AClientHTTPError as error:
                return error.status_code
      after: |
        from _a2a_compat import caught_if, http_status, is_http_error


        async def status_of(call):
            try:
                await call
            except caught_if(is_http_error) as error:
                return http_status(error)
    - before: |
        from a2a.client import A2AClientTimeoutError

        RETRIED = (A2AClientTimeoutError,)

- code: A2A507
  name: interceptor
  level: fix
  why: >-
    1.x calls `before` and `after` on an interceptor, with protobuf requests and Python method names. `apply` gives the
    class a base that calls `intercept` as 0.3 did.
  examples:
    - before: |
        from a2a.client import ClientCallInterceptor


        class Tenant(ClientCallInterceptor):
            async def intercept(self, method_name, request_payload, http_kwargs, agent_card, context):
                return request_payload, {**http_kwargs, "headers": {"X-Tenant": "north"}}
      after: |
        from _a2a_compat import PayloadInterceptor


        class Tenant(PayloadInterceptor):
            async def intercept(self, method_name, request_payload, http_kwargs, agent_card, context):
                return request_payload, {**http_kwargs, "headers": {"X-Tenant": "north"}}
    - before: |
        from a2a.client import ClientCallInterceptor


        class Tenant(ClientCallInterceptor):
            async def before(self, args): ...

            async def after(self, args): ...

- code: A2A508
  name: client-subclass
  level: manual
  why: >-
    The methods of clients, factories and transports take and give other things on 1.x, and several have new names. An
    override written for 0.3 fails, or is never called.
  examples:
    - before: |
        from a2a.client import BaseClient


        class CachingClient(BaseClient):
            async def get_card(self, **options):
                return self._card
      reported: true
    - before: |
        from a2a.client import ClientFactory


        class NamedFactory(ClientFactory):
            name = "north"

- code: A2A509
  name: client-speaks-03
  level: bridge
  why: >-
    Where no card says which protocol an agent speaks, a migrated client keeps to 0.3, which both old and migrated agents
    accept. Move it to 1.0 once the agent has migrated.
  examples:
    - before: |
        from _a2a_compat import JsonRpcClient


        def connect(http):
            return JsonRpcClient(http, url="http://localhost:9999/")
      reported: true
    - before: |
        from _a2a_compat import JsonRpcClient


        def connect(http):
            return JsonRpcClient(http, url="http://localhost:9999/", protocol_version="1.0")
