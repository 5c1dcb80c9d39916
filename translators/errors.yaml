# The protocol's errors, by their class in SDK 1.x.
#   code          the JSON-RPC code, the same in both versions
#   reason        of the 1.0 ErrorInfo; null if it has none
#   http, status  the 1.0 HTTP status and its google.rpc.Code
#   v03           the 0.3 class, where the name differs; null if 0.3 had none
#   v03_http      the HTTP status of a 0.3 REST server
#   message       the default text in 0.3, or in 1.0 for an error that is new

TaskNotFoundError:
  code: -32001
  reason: TASK_NOT_FOUND
  http: 404
  status: NOT_FOUND
  v03_http: 404
  message: Task not found

TaskNotCancelableError:
  code: -32002
  reason: TASK_NOT_CANCELABLE
  http: 400
  status: FAILED_PRECONDITION
  v03_http: 409
  message: Task cannot be canceled

PushNotificationNotSupportedError:
  code: -32003
  reason: PUSH_NOTIFICATION_NOT_SUPPORTED
  http: 400
  status: FAILED_PRECONDITION
  v03_http: 501
  message: Push Notification is not supported

UnsupportedOperationError:
  code: -32004
  reason: UNSUPPORTED_OPERATION
  http: 400
  status: FAILED_PRECONDITION
  v03_http: 501
  message: This operation is not supported

ContentTypeNotSupportedError:
  code: -32005
  reason: CONTENT_TYPE_NOT_SUPPORTED
  http: 400
  status: INVALID_ARGUMENT
  v03_http: 415
  message: Incompatible content types

InvalidAgentResponseError:
  code: -32006
  reason: INVALID_AGENT_RESPONSE
  http: 500
  status: INTERNAL
  v03_http: 502
  message: Invalid agent response

ExtendedAgentCardNotConfiguredError:
  code: -32007
  reason: EXTENDED_AGENT_CARD_NOT_CONFIGURED
  http: 400
  status: FAILED_PRECONDITION
  v03: AuthenticatedExtendedCardNotConfiguredError
  v03_http: 404
  message: Authenticated Extended Card is not configured

ExtensionSupportRequiredError:
  code: -32008
  reason: EXTENSION_SUPPORT_REQUIRED
  http: 400
  status: FAILED_PRECONDITION
  v03: null
  message: Extension support required

VersionNotSupportedError:
  code: -32009
  reason: VERSION_NOT_SUPPORTED
  http: 400
  status: FAILED_PRECONDITION
  v03: null
  message: Version not supported

InvalidRequestError:
  code: -32600
  reason: INVALID_REQUEST
  http: 400
  status: INVALID_ARGUMENT
  v03_http: 400
  message: Request payload validation error

MethodNotFoundError:
  code: -32601
  reason: METHOD_NOT_FOUND
  http: 404
  status: NOT_FOUND
  v03_http: 404
  message: Method not found

InvalidParamsError:
  code: -32602
  reason: INVALID_PARAMS
  http: 400
  status: INVALID_ARGUMENT
  v03_http: 422
  message: Invalid parameters

InternalError:
  code: -32603
  reason: INTERNAL_ERROR
  http: 500
  status: INTERNAL
  v03_http: 500
  message: Internal error

JSONParseError:
  code: -32700
  reason: null
  http: 400
  status: INVALID_ARGUMENT
  v03_http: 400
  message: Invalid JSON payload
