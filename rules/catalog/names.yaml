- code: A2A101
  name: import
  level: fix
  why: >-
    The name is no longer at this path on 1.x, so the import fails. Most helper functions moved to `a2a.helpers`.
  examples:
    - before: |
        from a2a.utils import get_artifact_text, new_text_artifact

        print(get_artifact_text(new_text_artifact("note", "hi")))
      after: |
        from a2a.helpers import get_artifact_text, new_text_artifact

        print(get_artifact_text(new_text_artifact("note", "hi")))
    - before: |
        from a2a.types import Message, Task

- code: A2A102
  name: renamed
  level: fix
  why: >-
    The class, function or method has another name on 1.x. An old method name is never called, and an old class cannot
    be imported.
  examples:
    - before: |
        from a2a.types import TaskQueryParams

        print(TaskQueryParams(id="t1").id)
      after: |
        from a2a.types import GetTaskRequest

        print(GetTaskRequest(id="t1").id)
    - before: |
        from orders import TaskQueryParams

        query = TaskQueryParams(id="t1")

- code: A2A103
  name: removed-name
  level: manual
  why: >-
    1.x has nothing in this name's place. `apply` defines a placeholder, so that the module still loads and only the
    use raises.
  examples:
    - before: |
        from a2a.utils.proto_utils import ToProto


        def encode(task):
            return ToProto.task(task)
      reported: true
    - before: |
        from a2a.utils import proto_utils

- code: A2A104
  name: signature
  level: fix
  why: >-
    The function takes other arguments on 1.x. Several take the old ones without complaint and read them as something
    else: a context id becomes a media type.
  examples:
    - before: |
        from a2a.utils import new_agent_text_message

        print(new_agent_text_message("hi", "c1", "t1").task_id)
      after: |
        from a2a.helpers import new_text_message

        print(new_text_message("hi", context_id="c1", task_id="t1").task_id or None)
    - before: |
        from a2a.helpers import new_text_message

        message = new_text_message("hi", "text/plain")

- code: A2A190
  name: unchecked
  level: manual
  why: >-
    A rule failed on this code, which is a fault of a2a-migrate. The rest of the file was still checked; see for
    yourself whether this needs a change for 1.x.
  examples: []
