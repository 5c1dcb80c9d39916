- code: A2A401
  name: server-class
  level: fix
  why: >-
    1.x keeps the name and changes the behaviour. `DefaultRequestHandler` is a stricter engine that needs a card and
    answers `ListTasks` for anyone, and `BasePushNotificationSender` posts single events in 1.0 JSON. Their successors
    in `_a2a_compat.py` take the old arguments, and refuse listing until you set `ALLOW_LIST_TASKS` there.
  examples:
    - before: |
        from a2a.server.request_handlers import DefaultRequestHandler


        def handler_for(executor, store):
            return DefaultRequestHandler(executor, store)
      after: |
        from _a2a_compat import CompatRequestHandler


        def handler_for(executor, store):
            return CompatRequestHandler(executor, store)
    - before: |
        from a2a.server.request_handlers import DefaultRequestHandler


        def handler_for(executor, store, card):
            return DefaultRequestHandler(executor, store, agent_card=card)

- code: A2A402
  name: server-error
  level: fix
  why: >-
    `ServerError` is gone. The errors that it held are exceptions now, and `A2AError` is their base.
  examples:
    - before: |
        from a2a.types import TaskNotFoundError
        from a2a.utils.errors import ServerError

        try:
            raise ServerError(error=TaskNotFoundError())
        except ServerError as failure:
            print(failure.error.message)
      after: |
        from a2a.types import TaskNotFoundError
        from a2a.utils.errors import A2AError

        try:
            raise TaskNotFoundError()
        except A2AError as failure:
            print(failure.message)
    - before: |
        from billing import ServerError

        raise ServerError(error="declined")

- code: A2A403
  name: error-model
  level: fix
  why: >-
    Errors were pydantic models. As exceptions they have only `message` and `data`: no `code`, and no dumps.
  examples:
    - before: |
        from a2a.types import TaskNotFoundError

        error = TaskNotFoundError(code=-32001)
        print(error.code)
      after: |
        from a2a.types import TaskNotFoundError

        from _a2a_compat import error_code

        error = TaskNotFoundError()
        print(error_code(error))
    - before: |
        from a2a.types import TaskNotFoundError

        print(TaskNotFoundError(message="no such order").message)

- code: A2A404
  name: request-context
  level: fix
  why: >-
    On 1.x `RequestContext.metadata` is a new copy on each read, with floats for its integers, `configuration` is never
    None, and extensions cannot be activated.
  examples:
    - before: |
        from a2a.server.agent_execution import RequestContext


        def stamp(context: RequestContext):
            context.add_activated_extension("https://example.com/stamps")
            context.metadata["stamps"] += 1
      after: |
        from a2a.server.agent_execution import RequestContext

        from _a2a_compat import activated_extensions, request_metadata


        def stamp(context: RequestContext):
            activated_extensions(context.call_context).add("https://example.com/stamps")
            request_metadata(context)["stamps"] += 1
    - before: |
        from a2a.server.agent_execution import RequestContext


        def question(context: RequestContext):
            return context.get_user_input()

- code: A2A405
  name: call-context
  level: fix
  why: >-
    Stores, handlers and `RequestContext` need a `ServerCallContext` on 1.x, because stores keep each caller's tasks
    apart. `apply` passes the caller's context where one is in scope, and an anonymous one elsewhere.
  examples:
    - before: |
        from a2a.server.agent_execution import RequestContext
        from a2a.server.tasks import TaskStore


        async def stored(store: TaskStore, context: RequestContext):
            return await store.get(context.task_id)
      after: |
        from a2a.server.agent_execution import RequestContext
        from a2a.server.tasks import TaskStore


        async def stored(store: TaskStore, context: RequestContext):
            return await store.get(context.task_id, context.call_context)
    - before: |
        from a2a.server.agent_execution import RequestContext
        from a2a.server.tasks import TaskStore


        async def stored(store: TaskStore, context: RequestContext):
            return await store.get(context.task_id, context.call_context)

- code: A2A406
  name: server-override
  level: fix
  why: >-
    1.x calls your stores, senders and handlers with other arguments or by other names, and needs more methods of them.
    An override under its old name is never called, and a sender's `TypeError` is only logged.
  examples:
    - before: |
        from a2a.server.tasks import PushNotificationSender


        class Printer(PushNotificationSender):
            async def send_notification(self, task):
                print(task.id)
      after: |
        from a2a.server.tasks import PushNotificationSender


        class Printer(PushNotificationSender):
            async def send_notification(self, task_id, task):
                print(task.id)
    - before: |
        class Mailer:
            async def send_notification(self, text):
                print(text)

- code: A2A407
  name: event-queue
  level: fix
  why: >-
    `EventQueue` is an interface on 1.x, with only `enqueue_event`. The class behind it always waits in `dequeue_event`,
    and its `tap` is a coroutine.
  examples:
    - before: |
        from a2a.server.events import EventQueue


        async def first_event(run):
            queue = EventQueue()
            await run(queue)
            return await queue.dequeue_event(no_wait=True)
      after: |
        from a2a.server.events import EventQueueLegacy

        from _a2a_compat import dequeue_event


        async def first_event(run):
            queue = EventQueueLegacy()
            await run(queue)
            return await dequeue_event(queue, no_wait=True)
    - before: |
        from a2a.server.events import EventQueue


        async def send(queue: EventQueue, event):
            await queue.enqueue_event(event)

- code: A2A408
  name: stream-end
  level: fix
  why: >-
    A stream ended at `final=True`. On 1.x it ends at a terminal or input-required state, and drops the events that
    follow. Where the two may differ, `with_final` keeps the flag for the handler and for 0.3 callers.
  examples:
    - before: |
        from a2a.server.tasks import TaskUpdater


        async def work(updater: TaskUpdater, signed_in):
            if not signed_in:
                await updater.requires_auth(final=True)
            await updater.complete()
      after: |
        from a2a.server.tasks import TaskUpdater

        from _a2a_compat import with_final


        async def work(updater: TaskUpdater, signed_in):
            if not signed_in:
                await with_final(updater, final=True).requires_auth()
            await updater.complete()
    - before: |
        from a2a.server.tasks import TaskUpdater


        async def work(updater: TaskUpdater):
            await updater.requires_input(final=True)

- code: A2A409
  name: task-store
  level: fix
  why: >-
    On 1.x `InMemoryTaskStore` keeps copies, and shows each authenticated user only their own tasks. `apply` turns the
    copying off. The separation protects your users, so it stays, and is reported where callers are authenticated.
    A subclass gets the base `CompatTaskStore`, which keeps `tasks` and `lock` as they were.
  examples:
    - before: |
        from a2a.server.tasks import InMemoryTaskStore

        store = InMemoryTaskStore()
        print(len(store.tasks))
      after: |
        from a2a.server.tasks import InMemoryTaskStore

        from _a2a_compat import stored_tasks

        store = InMemoryTaskStore(use_copying=False)
        print(len(stored_tasks(store)))
    - before: |
        from orders import InMemoryTaskStore

        store = InMemoryTaskStore()

- code: A2A410
  name: database-store
  level: manual
  why: >-
    The tables have new columns on 1.x, their rows hold 1.0 JSON, and each row has an owner. A server that starts on the
    old tables fails every request, so run `a2a-migrate convert-db` first.
  examples:
    - before: |
        from a2a.server.tasks import DatabaseTaskStore


        def store_for(engine):
            return DatabaseTaskStore(engine)
      reported: true
    - before: |
        from a2a.server.tasks import TaskStore

- code: A2A411
  name: grpc-service
  level: fix
  why: >-
    The gRPC service `a2a.v1.A2AService` is `lf.a2a.v1.A2AService` in 1.0. A server that registers only the new one
    answers 0.3 callers with `UNIMPLEMENTED`.
  examples:
    - before: |
        from a2a.grpc import a2a_pb2_grpc
        from a2a.server.request_handlers import GrpcHandler


        def register(card, handler, server):
            a2a_pb2_grpc.add_A2AServiceServicer_to_server(GrpcHandler(card, handler), server)
      after: |
        from _a2a_compat import GrpcAgent, add_grpc_services


        def register(card, handler, server):
            add_grpc_services(GrpcAgent(card, handler), server)
    - before: |
        from a2a.types import a2a_pb2_grpc


        def register(servicer, server):
            a2a_pb2_grpc.add_A2AServiceServicer_to_server(servicer, server)

- code: A2A412
  name: request-guard
  level: fix
  why: >-
    A migrated server also answers the method names and REST paths of 1.0. Middleware that checks a caller only for
    `message/send`, or only under `/v1`, would let the same call through in 1.0.
  examples:
    - before: |
        from a2a.server.apps import A2AStarletteApplication


        def serve(card, handler):
            return A2AStarletteApplication(card, handler).build()


        async def require_key(request, call_next):
            if (await request.json())["method"] == "tasks/cancel" and "x-key" not in request.headers:
                raise PermissionError
            return await call_next(request)
      after: |
        from _a2a_compat import CompatStarletteApp


        def serve(card, handler):
            return CompatStarletteApp(card, handler).build()


        async def require_key(request, call_next):
            if (
                (await request.json())["method"] in ("tasks/cancel", "CancelTask")
                and "x-key" not in request.headers
            ):
                raise PermissionError
            return await call_next(request)
    - before: |
        async def require_key(request, call_next):
            if "x-key" not in request.headers:
                raise PermissionError
            return await call_next(request)

- code: A2A420
  name: serves-v03
  level: bridge
  why: >-
    The server also answers 0.3 callers, and its card says so. `apply --v1-only` turns that off, with the old card paths
    and the 0.3 webhook bodies. The size limit, the dependencies and the refusal of `ListTasks` stay.
  examples:
    - before: |
        from a2a.server.routes import create_jsonrpc_routes


        def routes(handler):
            return create_jsonrpc_routes(handler, "/", enable_v0_3_compat=True)
      reported: true
    - before: |
        from a2a.server.routes import create_jsonrpc_routes


        def routes(handler):
            return create_jsonrpc_routes(handler, "/")

- code: A2A421
  name: legacy-engine
  level: bridge
  why: >-
    The handler runs the 0.3 engine, whose queue is announced for removal. `apply --v1-only` moves to
    `DefaultRequestHandler` and makes executors enqueue their Task first. Where an executor does something else that
    the new engine refuses, the handler stays and the finding says what to change.
  examples:
    - before: |
        from _a2a_compat import CompatRequestHandler


        def handler_for(executor, store):
            return CompatRequestHandler(executor, store)
      reported: true
    - before: |
        from a2a.server.request_handlers import DefaultRequestHandler


        def handler_for(executor, store, card):
            return DefaultRequestHandler(executor, store, agent_card=card)

- code: A2A422
  name: unserved-v03
  level: manual
  why: >-
    The card offers a 0.3 interface, but the routes are built without `enable_v0_3_compat`. Callers that trust the card
    get "Method not found".
  examples:
    - before: |
        from a2a.server.routes import create_agent_card_routes, create_jsonrpc_routes
        from a2a.types import AgentCard, AgentInterface


        def routes(handler, url):
            interface = AgentInterface(url=url, protocol_binding="JSONRPC", protocol_version="0.3")
            card = AgentCard(name="Echo", supported_interfaces=[interface])
            return [*create_agent_card_routes(card), *create_jsonrpc_routes(handler, "/")]
      reported: true
    - before: |
        from a2a.server.routes import create_agent_card_routes, create_jsonrpc_routes
        from a2a.types import AgentCard, AgentInterface


        def routes(handler, url):
            interface = AgentInterface(url=url, protocol_binding="JSONRPC", protocol_version="1.0")
            card = AgentCard(name="Echo", supported_interfaces=[interface])
            return [*create_agent_card_routes(card), *create_jsonrpc_routes(handler, "/")]
