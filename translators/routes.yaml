# The HTTP+JSON route of each operation. A placeholder names a field of the operation's 1.0 params.
# Of several verbs, the first is the one to send.

SendMessage: {verbs: [POST], v1: "/message:send", v03: "/v1/message:send"}
SendStreamingMessage: {verbs: [POST], v1: "/message:stream", v03: "/v1/message:stream"}
GetTask: {verbs: [GET], v1: "/tasks/{id}", v03: "/v1/tasks/{id}"}
ListTasks: {verbs: [GET], v1: /tasks, v03: /v1/tasks}
CancelTask: {verbs: [POST], v1: "/tasks/{id}:cancel", v03: "/v1/tasks/{id}:cancel"}
SubscribeToTask: {verbs: [GET, POST], v1: "/tasks/{id}:subscribe", v03: "/v1/tasks/{id}:subscribe"}
CreateTaskPushNotificationConfig:
  verbs: [POST]
  v1: /tasks/{taskId}/pushNotificationConfigs
  v03: /v1/tasks/{taskId}/pushNotificationConfigs
GetTaskPushNotificationConfig:
  verbs: [GET]
  v1: /tasks/{taskId}/pushNotificationConfigs/{id}
  v03: /v1/tasks/{taskId}/pushNotificationConfigs/{id}
ListTaskPushNotificationConfigs:
  verbs: [GET]
  v1: /tasks/{taskId}/pushNotificationConfigs
  v03: /v1/tasks/{taskId}/pushNotificationConfigs
DeleteTaskPushNotificationConfig:
  verbs: [DELETE]
  v1: /tasks/{taskId}/pushNotificationConfigs/{id}
  v03: /v1/tasks/{taskId}/pushNotificationConfigs/{id}
GetExtendedAgentCard: {verbs: [GET], v1: /extendedAgentCard, v03: /v1/card}
