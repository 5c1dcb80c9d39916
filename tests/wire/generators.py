"""Seeded payloads of every type in both versions, written out from the protocol and not from our tables.

With `odd`, they also hold what the other version has no counterpart for.
"""

import base64
import random

STATES = ["submitted", "working", "completed", "failed", "canceled", "rejected", "input-required", "auth-required"]
FINAL = {"completed", "failed", "canceled", "rejected", "input-required"}
FLOWS = {
    "authorizationCode": ["authorizationUrl", "tokenUrl"],
    "clientCredentials": ["tokenUrl"],
    "implicit": ["authorizationUrl"],
    "password": ["tokenUrl"],
}
TRICKY_KEYS = ["kind", "role", "parts", "mime_type", "data", "value", "file", "a.b", "", "é", "metadata"]


class Generator:
    def __init__(self, seed, odd=True):
        self.rng, self.odd = random.Random(seed), odd

    def chance(self, share=0.5):
        return self.rng.random() < share

    def oddly(self, share=0.15):
        return self.odd and self.chance(share)

    def word(self):
        return self.rng.choice(["ferry", "quay", "Nørrekaj", 'a "b"', "x/y", "船"]) + str(self.rng.randrange(1000))

    def some(self, make, least=1, most=3):
        return [make() for _ in range(self.rng.randint(least, most))]

    def maybe(self, **makers):
        return {key: make() for key, make in makers.items() if self.chance()}

    def words(self):
        return self.some(self.word)

    def value(self, depth=0):
        simple = [None, True, False, "", 0, 7, 2.5, self.word(), *([2**53 + 1, -(10**30), 3.0] if self.odd else [])]
        if depth > 2 or self.chance(0.6):
            return self.rng.choice(simple)
        return self.opaque(depth + 1) if self.chance() else self.some(lambda: self.value(depth + 1), 0)

    def opaque(self, depth=0):
        return {self.rng.choice(TRICKY_KEYS): self.value(depth) for _ in range(self.rng.randint(1, 3))}

    def metadata(self):
        theirs = {"a2a-migrate": self.value()} if self.oddly(0.05) else {}
        return {"metadata": self.opaque() | theirs} if self.chance(0.3) else {}

    def unknown(self):
        return {self.rng.choice(["x-trace", "createdAt", "a.b"]): self.value()} if self.oddly() else {}

    def base64(self):
        return base64.b64encode(self.rng.randbytes(self.rng.randint(1, 9))).decode()

    def utc(self):
        return f"2026-02-0{self.rng.randint(1, 9)}T08:15:30{self.rng.choice(['', '.250', '.123456'])}Z"

    def ids(self):
        return {"taskId": self.word(), "contextId": self.word()}

    def artifact(self):
        more = self.maybe(name=self.word, description=self.word, extensions=self.words)
        return {"artifactId": self.word(), "parts": self.some(self.part)} | more | self.metadata() | self.unknown()

    def message_fields(self):
        more = self.maybe(taskId=self.word, contextId=self.word, referenceTaskIds=self.words, extensions=self.words)
        return {"messageId": self.word(), "parts": self.some(self.part)} | more | self.metadata() | self.unknown()

    def task_fields(self):
        more = self.maybe(history=lambda: self.some(self.message), artifacts=lambda: self.some(self.artifact))
        known = {"id": self.word(), "contextId": self.word(), "status": self.status()}
        return known | more | self.metadata() | self.unknown()

    def artifact_update_fields(self):
        more = self.maybe(append=lambda: True, lastChunk=lambda: True)
        return self.ids() | {"artifact": self.artifact()} | more | self.metadata() | self.unknown()

    def flow(self, name):
        urls = {key: self.word() for key in FLOWS[name]} | self.maybe(refreshUrl=self.word)
        return urls | {"scopes": {scope: self.word() for scope in self.some(self.word, 0)}} | self.unknown()

    def scheme_fields(self, kind, location):
        fields = {
            "apiKey": {location: self.rng.choice(["header", "query", "cookie"]), "name": self.word()},
            "http": {"scheme": "bearer"} | self.maybe(bearerFormat=self.word),
            "oauth2": {"flows": self.flows()} | self.maybe(oauth2MetadataUrl=self.word),
            "openIdConnect": {"openIdConnectUrl": self.word()},
            "mutualTLS": {},
        }
        return fields[kind] | self.maybe(description=self.word) | self.unknown()

    def scopes(self):
        return {
            name: self.some(self.word, 0, 2) for name in self.rng.sample(["a", "b", "schemes"], self.rng.randint(0, 2))
        }

    def card_fields(self):
        def skill():
            known = {"id": self.word(), "name": self.word(), "description": self.word(), "tags": self.words()}
            return known | self.maybe(examples=self.words, inputModes=self.words) | self.requirements() | self.unknown()

        def extension():
            return {"uri": self.word()} | self.maybe(required=lambda: True, params=self.opaque) | self.unknown()

        flags = self.maybe(
            streaming=self.chance, pushNotifications=self.chance, extensions=lambda: self.some(extension)
        )
        card = {key: self.word() for key in ("name", "description", "version")}
        card |= {"defaultInputModes": self.words(), "defaultOutputModes": self.words(), "skills": self.some(skill)}
        card |= self.maybe(provider=lambda: {"url": self.word(), "organization": self.word()}, iconUrl=self.word)
        card |= self.maybe(securitySchemes=lambda: {name: self.scheme() for name in ("a", "b", "a_implicit")})
        if self.oddly(0.3):
            card["signatures"] = [{"protected": self.word(), "signature": self.word(), "header": self.opaque()}]
        return card | {"capabilities": flags | self.unknown()} | self.requirements() | self.unknown()

    def envelope(self, **members):
        return {"jsonrpc": "2.0", "id": self.rng.choice([1, 0, "r-1"]), **members}

    def any(self):
        """A payload, its type, and the method that it answers."""
        kind = self.rng.choice(
            ["part", "message", "task", "artifact", "event", "card", "push-config", "request", "response"]
        )
        if kind == "response":
            method, members = self.rng.choice(self.responses())
            return self.envelope(**members), kind, method
        return getattr(self, kind.replace("-", "_"))(), kind, None


class Old(Generator):
    def part(self):
        kind = self.rng.choice(["text", "file", "data"])
        if kind == "file":
            content = {"bytes": self.base64()} if self.chance() else {"uri": self.word()}
            content |= {"uri": self.word()} if self.oddly() else {}
            content |= self.maybe(mimeType=self.word, name=self.word) | self.unknown()
        elif kind == "data" and self.chance(0.2):
            return {"kind": kind, "data": {"value": self.words()}, "metadata": {"data_part_compat": True}}
        else:
            content = self.opaque() if kind == "data" else self.rng.choice([self.word(), ""])
        return {"kind": kind, kind: content} | self.metadata() | self.unknown()

    def message(self):
        return {"kind": "message", "role": self.rng.choice(["user", "agent"])} | self.message_fields()

    def status(self):
        status = {"state": self.rng.choice([*STATES, "unknown"])} | self.maybe(message=self.message, timestamp=self.utc)
        if self.oddly():
            status["timestamp"] = self.rng.choice(
                ["2026-02-03T08:15:30.5", "2026-02-03 08:15+0900", "2026-02-03", "noon"]
            )
        return status | self.unknown()

    def task(self):
        return {"kind": "task"} | self.task_fields()

    def event(self):
        status = self.status()
        final = (status["state"] in FINAL) != self.oddly(0.3)
        update = {"kind": "status-update", "status": status, "final": final} | self.ids() | self.metadata()
        artifact_update = {"kind": "artifact-update"} | self.artifact_update_fields()
        return self.rng.choice([self.task(), self.message(), update | self.unknown(), artifact_update])

    def flows(self):
        return {name: self.flow(name) for name in self.rng.sample(list(FLOWS), 3 if self.oddly(0.4) else 1)}

    def scheme(self):
        kind = self.rng.choice(["apiKey", "http", "oauth2", "oauth2", "openIdConnect", "mutualTLS"])
        return {"type": kind} | self.scheme_fields(kind, "in")

    def requirements(self):
        return self.maybe(security=lambda: self.some(self.scopes))

    def card(self):
        card = self.card_fields() | {"url": self.word(), "preferredTransport": "HTTP+JSON", "protocolVersion": "0.3.0"}
        others = self.some(lambda: {"url": self.word(), "transport": "GRPC"} | self.unknown())
        if self.oddly(0.3):
            others.insert(0, {"url": card["url"], "transport": "HTTP+JSON"})
            card["capabilities"]["stateTransitionHistory"] = True
        return card | self.maybe(additionalInterfaces=lambda: others, supportsAuthenticatedExtendedCard=self.chance)

    def inner_config(self, carried=False):
        schemes = self.some(self.word, 2) if carried and self.oddly() else [self.word()]
        authentication = {"schemes": schemes} | self.maybe(credentials=self.word)
        return {"url": self.word()} | self.maybe(id=self.word, token=self.word, authentication=lambda: authentication)

    def push_config(self):
        return {"taskId": self.word(), "pushNotificationConfig": self.inner_config()}

    def request(self):
        options = self.maybe(historyLength=lambda: 3, pushNotificationConfig=lambda: self.inner_config(carried=True))
        send = {"message": self.message()} | self.metadata() | self.unknown()
        send |= self.maybe(configuration=lambda: {"blocking": self.chance()} | options | self.unknown())
        task, config = {"id": self.word()}, {"id": self.word(), "pushNotificationConfigId": self.word()}
        calls = {
            "message/send": send,
            "message/stream": send,
            "tasks/get": task | self.maybe(historyLength=lambda: 2),
            "tasks/cancel": task | self.metadata() | self.unknown(),
            "tasks/resubscribe": task,
            "tasks/pushNotificationConfig/set": self.push_config(),
            "tasks/pushNotificationConfig/get": config,
            "tasks/pushNotificationConfig/list": task,
            "tasks/pushNotificationConfig/delete": config,
            "agent/getAuthenticatedExtendedCard": None,
        }
        method = self.rng.choice([*calls, "message/send", "message/send"])
        return self.envelope(method=method, **({"params": calls[method]} if calls[method] else {}))

    def responses(self):
        error = {"code": self.rng.choice([-32001, -32004, -32602, -32700, -32050]), "message": self.word()}
        error |= self.maybe(data=lambda: self.rng.choice([self.opaque(), self.word(), self.words(), {"id": "t-1"}]))
        return [
            ("message/send", {"result": self.task() if self.chance() else self.message()}),
            ("message/stream", {"result": self.event()}),
            ("tasks/get", {"result": self.task()}),
            ("tasks/cancel", {"error": error}),
            ("tasks/pushNotificationConfig/get", {"result": self.push_config()}),
            ("tasks/pushNotificationConfig/list", {"result": self.some(self.push_config, 0)}),
            ("tasks/pushNotificationConfig/delete", {"result": None}),
            ("agent/getAuthenticatedExtendedCard", {"result": self.card()}),
        ]


class New(Generator):
    def part(self):
        key = self.rng.choice(["text", "raw", "url", "data"])
        content = {"text": self.word, "raw": self.base64, "url": self.word, "data": self.value}[key]()
        described = self.maybe(mediaType=self.word, filename=self.word) if key in ("raw", "url") or self.oddly() else {}
        if key == "data" and self.oddly():
            return {"data": self.rng.choice([{"value": 1}, 1]), "metadata": {"data_part_compat": self.chance()}}
        return {key: content} | described | self.metadata() | self.unknown()

    def message(self):
        role = {} if self.oddly(0.1) else {"role": self.rng.choice(["ROLE_USER", "ROLE_AGENT"])}
        return role | self.message_fields()

    def status(self):
        state = "TASK_STATE_" + self.rng.choice(STATES).upper().replace("-", "_")
        return {"state": state} | self.maybe(message=self.message, timestamp=self.utc) | self.unknown()

    def task(self):
        return {key: value for key, value in self.task_fields().items() if key != "contextId" or not self.oddly()}

    def event(self):
        update = self.ids() | {"status": self.status()} | self.metadata() | self.unknown()
        events = {"task": self.task(), "message": self.message(), "statusUpdate": update}
        return dict([self.rng.choice([*events.items(), ("artifactUpdate", self.artifact_update_fields())])])

    def flows(self):
        name = self.rng.choice(list(FLOWS))
        if self.oddly():
            return {"deviceCode": {"deviceAuthorizationUrl": self.word(), "tokenUrl": self.word()}}
        return {name: self.flow(name) | ({"pkceRequired": True} if name == "authorizationCode" and self.odd else {})}

    def scheme(self):
        wrappers = {"apiKey": "apiKey", "http": "httpAuth", "oauth2": "oauth2", "mutualTLS": "mtls"}
        kind = self.rng.choice([*wrappers, "openIdConnect"])
        return {f"{wrappers.get(kind, kind)}SecurityScheme": self.scheme_fields(kind, "location")}

    def requirements(self):
        def requirement():
            return {"schemes": {name: {"list": scopes} | self.unknown() for name, scopes in self.scopes().items()}}

        return self.maybe(securityRequirements=lambda: self.some(requirement))

    def card(self):
        def interface():
            version = "0.3" if self.oddly(0.3) else "1.0"
            known = {"url": self.word(), "protocolBinding": "JSONRPC", "protocolVersion": version}
            return known | ({"tenant": self.word()} if self.oddly() else {}) | self.unknown()

        card = self.card_fields() | {"supportedInterfaces": self.some(interface)}
        card["capabilities"] |= self.maybe(extendedAgentCard=self.chance)
        return card

    def inner_config(self):
        authentication = {"scheme": self.word()} | self.maybe(credentials=self.word)
        return {"url": self.word()} | self.maybe(id=self.word, token=self.word, authentication=lambda: authentication)

    def push_config(self):
        return {"taskId": self.word()} | self.inner_config()

    def request(self):
        push, length = self.push_config if self.oddly() else self.inner_config, 0 if self.oddly() else 3
        options = self.maybe(
            historyLength=lambda: length, taskPushNotificationConfig=push, returnImmediately=self.chance
        )
        send = (
            {"message": self.message()} | self.maybe(configuration=lambda: options) | self.metadata() | self.unknown()
        )
        task, config = {"id": self.word()}, {"taskId": self.word(), "id": self.word()}
        calls = {
            "SendMessage": send,
            "SendStreamingMessage": send,
            "GetTask": task | self.maybe(historyLength=lambda: 2),
            "CancelTask": task | self.metadata(),
            "SubscribeToTask": task,
            "CreateTaskPushNotificationConfig": self.push_config(),
            "GetTaskPushNotificationConfig": config,
            "ListTaskPushNotificationConfigs": {"taskId": self.word()},
            "DeleteTaskPushNotificationConfig": config,
            "GetExtendedAgentCard": {},
        }
        method = self.rng.choice([*calls, "SendMessage", "SendMessage"])
        return self.envelope(method=method, params=calls[method])

    def responses(self):
        info = {
            "@type": "type.googleapis.com/google.rpc.ErrorInfo",
            "reason": "TASK_NOT_FOUND",
            "domain": "a2a-protocol.org",
        }
        details = [info | self.maybe(metadata=lambda: {"id": self.word()})]
        details += [{"@type": "type.googleapis.com/google.rpc.BadRequest"}] if self.oddly(0.4) else []
        return [
            ("SendMessage", {"result": {"task": self.task()} if self.chance() else {"message": self.message()}}),
            ("SubscribeToTask", {"result": self.event()}),
            ("CancelTask", {"result": self.task()}),
            ("GetTask", {"error": {"code": -32001, "message": self.word(), "data": details}}),
            ("CreateTaskPushNotificationConfig", {"result": self.push_config()}),
            ("ListTaskPushNotificationConfigs", {"result": {"configs": self.some(self.push_config, 0)}}),
            ("DeleteTaskPushNotificationConfig", {"result": {}}),
            ("GetExtendedAgentCard", {"result": self.card()}),
        ]
