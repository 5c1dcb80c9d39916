# How the data classes of SDK 0.3 relate to the objects of `translators/objects.yaml`, where it is not one to one.

# `of` is the 1.x class, `fields` are those of its fields that this class had, and `wraps` are the fields that held an
# object which 1.x merges into this one.
variants:
  Part: {wraps: {root: TextPart | FilePart | DataPart}}
  TextPart: {of: Part, fields: [text, metadata]}
  DataPart: {of: Part, fields: [data, metadata]}
  FilePart: {of: Part, fields: [metadata], wraps: {file: FileWithBytes | FileWithUri}}
  FileWithBytes: {of: Part, fields: [raw, filename, mediaType]}
  FileWithUri: {of: Part, fields: [url, filename, mediaType]}
  PushNotificationConfig: {of: TaskPushNotificationConfig, fields: [id, url, token, authentication]}
  TaskPushNotificationConfig: {fields: [taskId], wraps: {push_notification_config: PushNotificationConfig}}
  SecurityScheme:
    wraps:
      root: APIKeySecurityScheme | HTTPAuthSecurityScheme | OAuth2SecurityScheme | OpenIdConnectSecurityScheme |
        MutualTLSSecurityScheme

# Fields whose 0.3 type does not follow from their 1.0 type.
types:
  APIKeySecurityScheme.in_: In
  MessageSendConfiguration.push_notification_config: PushNotificationConfig
  PushNotificationAuthenticationInfo.schemes: list[str]

# The 0.3 value of a field that changed shape or went away, where the schema's `became` does not say.
reads:
  AgentCard.additional_interfaces: additional_interfaces($owner)
  AgentCard.protocol_version: v03_protocol_version($owner)
  AgentCard.security: security_of($owner)
  AgentSkill.security: security_of($owner)
  MessageSendConfiguration.blocking: not $owner.return_immediately
  PushNotificationAuthenticationInfo.schemes: "[$owner.scheme]"
  SecurityScheme.root: scheme_of($owner)
  TaskStatusUpdateEvent.final: is_final($owner)

# The runtime's names for what the members of each enum could do.
enums:
  TaskState: {value: state_label, name: state_name, text: state_text, parse: parse_state, named: state_named, all: STATES}
  Role: {value: role_label, name: role_label, text: role_text, parse: parse_role, named: role_named, all: ROLES}
