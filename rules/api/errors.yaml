# Errors were data models that travelled inside `ServerError`; on 1.x they are the exceptions themselves.

names:
  - from: [a2a.utils.errors, a2a.utils.error_handlers]
    replaced:
      A2AServerError: a2a.utils.errors.A2AError
      MethodNotImplementedError: a2a.types.UnsupportedOperationError
      ServerError: a2a.utils.errors.A2AError

  - from: [a2a.types]
    replaced:
      A2AError: a2a.utils.errors.A2AError
      JSONRPCError: CodedError
      JSONRPCRequest: JsonRpcCall
    removed:
      declare a model of your own with `jsonrpc` and `id`: [JSONRPCMessage]

  - from: [a2a.utils.error_handlers]
    replaced:
      A2AErrorToHttpStatus: V03_HTTP_STATUS

api:
  ProtocolError: {members: {code: int, message: str, data: Json}}
  JSONRPCError: {bases: [ProtocolError]}
  A2AError: {takes: {root: ProtocolError}, members: {root: ProtocolError}}
  ServerError: {takes: {error: ProtocolError}, members: {error: ProtocolError}}
  JSONRPCRequest: {members: {method: str, params: Json}}
