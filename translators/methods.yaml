# The operations, by their 1.0 JSON-RPC method.
#   v03              the 0.3 method; null if 0.3 had none
#   params, result   objects of objects.yaml; a null result is empty
#   streams          the reply is a stream of results
#   also             names from before 0.2, accepted on input

SendMessage: {v03: message/send, params: SendMessageRequest, result: SendMessageResponse, also: [tasks/send]}
SendStreamingMessage:
  {v03: message/stream, params: SendMessageRequest, result: StreamResponse, streams: true, also: [tasks/sendSubscribe]}
GetTask: {v03: tasks/get, params: GetTaskRequest, result: Task}
ListTasks: {v03: null, params: ListTasksRequest, result: ListTasksResponse}
CancelTask: {v03: tasks/cancel, params: CancelTaskRequest, result: Task}
SubscribeToTask: {v03: tasks/resubscribe, params: SubscribeToTaskRequest, result: StreamResponse, streams: true}
CreateTaskPushNotificationConfig:
  v03: tasks/pushNotificationConfig/set
  params: TaskPushNotificationConfig
  result: TaskPushNotificationConfig
  also: [tasks/pushNotification/set]
GetTaskPushNotificationConfig:
  v03: tasks/pushNotificationConfig/get
  params: GetTaskPushNotificationConfigRequest
  result: TaskPushNotificationConfig
  also: [tasks/pushNotification/get]
ListTaskPushNotificationConfigs:
  v03: tasks/pushNotificationConfig/list
  params: ListTaskPushNotificationConfigsRequest
  result: ListTaskPushNotificationConfigsResponse
DeleteTaskPushNotificationConfig:
  {v03: tasks/pushNotificationConfig/delete, params: DeleteTaskPushNotificationConfigRequest, result: null}
GetExtendedAgentCard: {v03: agent/getAuthenticatedExtendedCard, params: GetExtendedAgentCardRequest, result: AgentCard}
