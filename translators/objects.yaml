# Every message of the 1.0 proto, with what it was in 0.3. Fields stand in the order of their numbers.
#
# An object:
#   v03          its 0.3 Python class, where the name differs; null if 0.3 had none
#   kind, type   the value of that discriminator in 0.3
#   fields       its 1.0 fields, by JSON name
#   removed      fields that only 0.3 had; `became` says where the value went, if anywhere
# A field:
#   type         a scalar, an enum, an object, Struct, Value or Timestamp; `repeated` or `map` (of strings) wraps it
#   oneof        the group of which it is a member
#   optional     1.0 tells "unset" from the default value
#   required     0.3 demanded it (on a part: of that kind of part); any other field was None when unset
#   v03          its 0.3 JSON name or dotted path, where that differs; null if 0.3 had none
#   reshaped     its value changes shape or meaning too, so it is more than a rename
#   rest         its name in the 0.3 REST form, where that differs from `v03`
#   also         names that guides and older versions gave it, accepted on input

Task:
  kind: task
  fields:
    id: {type: string, required: true}
    contextId: {type: string, required: true, also: [sessionId]}
    status: {type: TaskStatus, required: true}
    artifacts: {type: Artifact, repeated: true}
    history: {type: Message, repeated: true}
    metadata: {type: Struct}

TaskStatus:
  fields:
    state: {type: TaskState, required: true}
    message: {type: Message}
    timestamp: {type: Timestamp}

Message:
  kind: message
  fields:
    messageId: {type: string, required: true}
    contextId: {type: string}
    taskId: {type: string}
    role: {type: Role, required: true}
    parts: {type: Part, repeated: true, required: true, rest: content}
    metadata: {type: Struct}
    extensions: {type: string, repeated: true}
    referenceTaskIds: {type: string, repeated: true}

# On a part, `kind` and `class` name the 0.3 variant that held each content.
Part:
  fields:
    text: {type: string, oneof: content, required: true, kind: text, class: TextPart}
    raw: {type: bytes, oneof: content, required: true, kind: file, class: FilePart, v03: file.bytes, rest: file.fileWithBytes}
    url: {type: string, oneof: content, required: true, kind: file, class: FilePart, v03: file.uri, rest: file.fileWithUri, also: [file.url]}
    data: {type: Value, oneof: content, required: true, kind: data, class: DataPart}
    metadata: {type: Struct}
    filename: {type: string, v03: file.name, also: [file.filename]}
    mediaType: {type: string, v03: file.mimeType, also: [file.mediaType]}

Artifact:
  fields:
    artifactId: {type: string, required: true}
    name: {type: string}
    description: {type: string}
    parts: {type: Part, repeated: true, required: true}
    metadata: {type: Struct}
    extensions: {type: string, repeated: true}

TaskStatusUpdateEvent:
  kind: status-update
  fields:
    taskId: {type: string, required: true, also: [id]}
    contextId: {type: string, required: true}
    status: {type: TaskStatus, required: true}
    metadata: {type: Struct}
  removed:
    final: {type: bool, required: true}

TaskArtifactUpdateEvent:
  kind: artifact-update
  fields:
    taskId: {type: string, required: true, also: [id]}
    contextId: {type: string, required: true}
    artifact: {type: Artifact, required: true}
    append: {type: bool}
    lastChunk: {type: bool}
    metadata: {type: Struct}

StreamResponse:
  v03: null
  fields:
    task: {type: Task, oneof: payload, v03: null}
    message: {type: Message, oneof: payload, v03: null, also: [msg]}
    statusUpdate: {type: TaskStatusUpdateEvent, oneof: payload, v03: null, also: [taskStatusUpdate]}
    artifactUpdate: {type: TaskArtifactUpdateEvent, oneof: payload, v03: null, also: [taskArtifactUpdate]}

# Push notifications

TaskPushNotificationConfig:
  fields:
    tenant: {type: string, v03: null}
    id: {type: string, v03: pushNotificationConfig.id}
    taskId: {type: string, required: true}
    url: {type: string, required: true, v03: pushNotificationConfig.url}
    token: {type: string, v03: pushNotificationConfig.token}
    authentication: {type: AuthenticationInfo, v03: pushNotificationConfig.authentication}

AuthenticationInfo:
  v03: PushNotificationAuthenticationInfo
  fields:
    scheme: {type: string, required: true, v03: schemes, reshaped: true}
    credentials: {type: string}

# Requests and responses

SendMessageRequest:
  v03: MessageSendParams
  fields:
    tenant: {type: string, v03: null}
    message: {type: Message, required: true, also: [request]}
    configuration: {type: SendMessageConfiguration}
    metadata: {type: Struct}

SendMessageConfiguration:
  v03: MessageSendConfiguration
  fields:
    acceptedOutputModes: {type: string, repeated: true}
    taskPushNotificationConfig: {type: TaskPushNotificationConfig, v03: pushNotificationConfig, rest: pushNotification}
    historyLength: {type: int32, optional: true}
    returnImmediately: {type: bool, v03: blocking, reshaped: true}

SendMessageResponse:
  v03: null
  fields:
    task: {type: Task, oneof: payload, v03: null}
    message: {type: Message, oneof: payload, v03: null, also: [msg]}

GetTaskRequest:
  v03: TaskQueryParams
  fields:
    tenant: {type: string, v03: null}
    id: {type: string, required: true}
    historyLength: {type: int32, optional: true}
  removed:
    metadata: {type: Struct}

CancelTaskRequest:
  v03: TaskIdParams
  fields:
    tenant: {type: string, v03: null}
    id: {type: string, required: true}
    metadata: {type: Struct}

SubscribeToTaskRequest:
  v03: TaskIdParams
  fields:
    tenant: {type: string, v03: null}
    id: {type: string, required: true}
  removed:
    metadata: {type: Struct}

GetTaskPushNotificationConfigRequest:
  v03: GetTaskPushNotificationConfigParams
  fields:
    tenant: {type: string, v03: null}
    taskId: {type: string, required: true, v03: id}
    id: {type: string, v03: pushNotificationConfigId}
  removed:
    metadata: {type: Struct}

DeleteTaskPushNotificationConfigRequest:
  v03: DeleteTaskPushNotificationConfigParams
  fields:
    tenant: {type: string, v03: null}
    taskId: {type: string, required: true, v03: id}
    id: {type: string, required: true, v03: pushNotificationConfigId}
  removed:
    metadata: {type: Struct}

ListTaskPushNotificationConfigsRequest:
  v03: ListTaskPushNotificationConfigParams
  fields:
    taskId: {type: string, required: true, v03: id}
    pageSize: {type: int32, v03: null}
    pageToken: {type: string, v03: null}
    tenant: {type: string, v03: null}
  removed:
    metadata: {type: Struct}

ListTaskPushNotificationConfigsResponse:
  v03: null
  fields:
    configs: {type: TaskPushNotificationConfig, repeated: true, v03: null}
    nextPageToken: {type: string, v03: null}

GetExtendedAgentCardRequest:
  v03: null
  fields:
    tenant: {type: string, v03: null}

ListTasksRequest:
  v03: null
  fields:
    tenant: {type: string, v03: null}
    contextId: {type: string, v03: null}
    status: {type: TaskState, v03: null}
    pageSize: {type: int32, optional: true, v03: null}
    pageToken: {type: string, v03: null}
    historyLength: {type: int32, optional: true, v03: null}
    statusTimestampAfter: {type: Timestamp, v03: null}
    includeArtifacts: {type: bool, optional: true, v03: null}

ListTasksResponse:
  v03: null
  fields:
    tasks: {type: Task, repeated: true, v03: null}
    nextPageToken: {type: string, v03: null}
    pageSize: {type: int32, v03: null}
    totalSize: {type: int32, v03: null}

# Agent cards

AgentCard:
  fields:
    name: {type: string, required: true}
    description: {type: string, required: true}
    supportedInterfaces: {type: AgentInterface, repeated: true, v03: null}
    provider: {type: AgentProvider}
    version: {type: string, required: true}
    documentationUrl: {type: string, optional: true}
    capabilities: {type: AgentCapabilities, required: true}
    securitySchemes: {type: SecurityScheme, map: true}
    securityRequirements: {type: SecurityRequirement, repeated: true, v03: security, reshaped: true}
    defaultInputModes: {type: string, repeated: true, required: true}
    defaultOutputModes: {type: string, repeated: true, required: true}
    skills: {type: AgentSkill, repeated: true, required: true}
    signatures: {type: AgentCardSignature, repeated: true}
    iconUrl: {type: string, optional: true}
  removed:
    url: {type: string, required: true, became: supportedInterfaces.0.url}
    preferredTransport: {type: string, became: supportedInterfaces.0.protocolBinding}
    protocolVersion: {type: string, became: supportedInterfaces.0.protocolVersion}
    additionalInterfaces: {type: AgentInterface, repeated: true, became: supportedInterfaces}
    supportsAuthenticatedExtendedCard: {type: bool, became: capabilities.extendedAgentCard, also: [supportsExtendedAgentCard]}

AgentInterface:
  fields:
    url: {type: string, required: true}
    protocolBinding: {type: string, required: true, v03: transport}
    tenant: {type: string, v03: null}
    protocolVersion: {type: string, v03: null}

AgentProvider:
  fields:
    url: {type: string, required: true}
    organization: {type: string, required: true}

AgentCapabilities:
  fields:
    streaming: {type: bool, optional: true}
    pushNotifications: {type: bool, optional: true}
    extensions: {type: AgentExtension, repeated: true}
    extendedAgentCard: {type: bool, optional: true, v03: null}
  removed:
    stateTransitionHistory: {type: bool}

AgentExtension:
  fields:
    uri: {type: string, required: true}
    description: {type: string}
    required: {type: bool}
    params: {type: Struct}

AgentSkill:
  fields:
    id: {type: string, required: true}
    name: {type: string, required: true}
    description: {type: string, required: true}
    tags: {type: string, repeated: true, required: true}
    examples: {type: string, repeated: true}
    inputModes: {type: string, repeated: true}
    outputModes: {type: string, repeated: true}
    securityRequirements: {type: SecurityRequirement, repeated: true, v03: security, reshaped: true}

AgentCardSignature:
  fields:
    protected: {type: string, required: true}
    signature: {type: string, required: true}
    header: {type: Struct}

# Security

SecurityRequirement:
  v03: null
  fields:
    schemes: {type: StringList, map: true, v03: null}

StringList:
  v03: null
  fields:
    list: {type: string, repeated: true, v03: null}

SecurityScheme:
  fields:
    apiKeySecurityScheme: {type: APIKeySecurityScheme, oneof: scheme, v03: null}
    httpAuthSecurityScheme: {type: HTTPAuthSecurityScheme, oneof: scheme, v03: null}
    oauth2SecurityScheme: {type: OAuth2SecurityScheme, oneof: scheme, v03: null}
    openIdConnectSecurityScheme: {type: OpenIdConnectSecurityScheme, oneof: scheme, v03: null}
    mtlsSecurityScheme: {type: MutualTlsSecurityScheme, oneof: scheme, v03: null}

APIKeySecurityScheme:
  type: apiKey
  fields:
    description: {type: string}
    location: {type: string, required: true, v03: in}
    name: {type: string, required: true}

HTTPAuthSecurityScheme:
  type: http
  fields:
    description: {type: string}
    scheme: {type: string, required: true}
    bearerFormat: {type: string}

OAuth2SecurityScheme:
  type: oauth2
  fields:
    description: {type: string}
    flows: {type: OAuthFlows, required: true}
    oauth2MetadataUrl: {type: string}

OpenIdConnectSecurityScheme:
  type: openIdConnect
  fields:
    description: {type: string}
    openIdConnectUrl: {type: string, required: true}

MutualTlsSecurityScheme:
  v03: MutualTLSSecurityScheme
  type: mutualTLS
  fields:
    description: {type: string}

OAuthFlows:
  fields:
    authorizationCode: {type: AuthorizationCodeOAuthFlow, oneof: flow, also: [authorizationCodeFlow]}
    clientCredentials: {type: ClientCredentialsOAuthFlow, oneof: flow, also: [clientCredentialsFlow]}
    implicit: {type: ImplicitOAuthFlow, oneof: flow, also: [implicitFlow]}
    password: {type: PasswordOAuthFlow, oneof: flow, also: [passwordFlow]}
    deviceCode: {type: DeviceCodeOAuthFlow, oneof: flow, v03: null, also: [deviceCodeFlow]}

AuthorizationCodeOAuthFlow:
  fields:
    authorizationUrl: {type: string, required: true}
    tokenUrl: {type: string, required: true}
    refreshUrl: {type: string}
    scopes: {type: string, map: true, required: true}
    pkceRequired: {type: bool, v03: null}

ClientCredentialsOAuthFlow:
  fields:
    tokenUrl: {type: string, required: true}
    refreshUrl: {type: string}
    scopes: {type: string, map: true, required: true}

ImplicitOAuthFlow:
  fields:
    authorizationUrl: {type: string, required: true}
    refreshUrl: {type: string}
    scopes: {type: string, map: true, required: true}

PasswordOAuthFlow:
  fields:
    tokenUrl: {type: string, required: true}
    refreshUrl: {type: string}
    scopes: {type: string, map: true, required: true}

DeviceCodeOAuthFlow:
  v03: null
  fields:
    deviceAuthorizationUrl: {type: string, v03: null}
    tokenUrl: {type: string, v03: null}
    refreshUrl: {type: string, v03: null}
    scopes: {type: string, map: true, v03: null}
