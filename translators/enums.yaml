# The members of each 1.0 enum, in the order of their numbers.
#   v03     the 0.3 label; null if 0.3 had none
#   rest    the name in the 0.3 REST form, where that differs from 1.0
#   final   a status event in this state is, unless it says otherwise, the last of a 0.3 stream
#   also    other spellings that are accepted on input

TaskState:
  TASK_STATE_UNSPECIFIED: {v03: unknown}
  TASK_STATE_SUBMITTED: {v03: submitted}
  TASK_STATE_WORKING: {v03: working}
  TASK_STATE_COMPLETED: {v03: completed, final: true}
  TASK_STATE_FAILED: {v03: failed, final: true}
  TASK_STATE_CANCELED: {v03: canceled, final: true, rest: TASK_STATE_CANCELLED, also: [cancelled]}
  TASK_STATE_INPUT_REQUIRED: {v03: input-required, final: true, also: [input_required]}
  TASK_STATE_REJECTED: {v03: rejected, final: true}
  TASK_STATE_AUTH_REQUIRED: {v03: auth-required, also: [auth_required]}

Role:
  ROLE_UNSPECIFIED: {v03: null}
  ROLE_USER: {v03: user}
  ROLE_AGENT: {v03: agent}
