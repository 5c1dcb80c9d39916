# google.rpc.Code, in the order of its numbers, with the HTTP status of each.
# Where several share a status, `usual` marks the one that a bare HTTP status stands for.

OK: {http: 200}
CANCELLED: {http: 499}
UNKNOWN: {http: 500}
INVALID_ARGUMENT: {http: 400, usual: true}
DEADLINE_EXCEEDED: {http: 504}
NOT_FOUND: {http: 404}
ALREADY_EXISTS: {http: 409}
PERMISSION_DENIED: {http: 403}
RESOURCE_EXHAUSTED: {http: 429}
FAILED_PRECONDITION: {http: 400}
ABORTED: {http: 409, usual: true}
OUT_OF_RANGE: {http: 400}
UNIMPLEMENTED: {http: 501}
INTERNAL: {http: 500, usual: true}
UNAVAILABLE: {http: 503}
DATA_LOSS: {http: 500}
UNAUTHENTICATED: {http: 401}
