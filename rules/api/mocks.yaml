# The users' tests. `rules/README.md` explains `names` and `api`.

names: []
api: {}

# What a mock, namespace or fake without a `spec` stands for. The first row whose signs, joined by " + ", it all shows:
#   a.b       this chain of attributes is set, on it or on the doubles that it holds      a=text   to this string
#   a:Class   to an object of this class, or a mock of one                                @word    is in its name
#   ^word     is in the name of the object of which it is an attribute
doubles:
  Part: [root.text, root.data, root.file, "root:TextPart", "root:DataPart", "root:FilePart", root + @part]
  TextPart: [kind=text + text]
  DataPart: [kind=data + data]
  FilePart: [kind=file + file, file.uri + @part, file.bytes + @part]
  TaskStatusUpdateEvent: [kind=status-update, status.state + final, status.state + task_id]
  TaskArtifactUpdateEvent: [kind=artifact-update, artifact.parts]
  Task:
    - kind=task
    - status.state:TaskState
    - status.state + @task
    - status.state + @event
    - status.state + @result
    - status.state + context_id
    - status.state + artifacts
    - status.message + @task
    - status.message + @event
    - status.message.parts
    - artifacts.parts
    - history.parts.root
  TaskStatus: ["state:TaskState + message", "state:TaskState + @status", message.parts.root + state]
  Artifact: [parts + artifact_id, parts.root + @artifact]
  Message:
    - kind=message + parts
    - parts + message_id
    - parts.root
    - parts:Part
    - parts:TextPart
    - role:Role
    - parts + @message + ^context
    - parts + @message + ^ctx
  AgentCard: [url + @card, name + @card, skills + @card, url + skills, url + capabilities, preferred_transport]
