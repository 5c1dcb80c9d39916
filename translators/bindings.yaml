# The standard protocol bindings, the same in both versions, each with the spellings that guides gave it.

JSONRPC: [jsonrpc+http, json-rpc]
GRPC: []
HTTP+JSON: [json+http]
