# A file that imports nothing of the SDK is still parsed if it has one of these words and matches its pattern.
.root: part\w*(\[\w+\])?\.root\b|\.root\.(text|data|file|kind|result)\b
'"root"': attr\(\w*(part|p), *"root"
"'root'": attr\(\w*(part|p), *'root'
kind: \.kind\b.{0,20}\s*(case +)?["'](text|file|data|task|message|status-update|artifact-update)["']
TODO(a2a-migrate): "# TODO"
message/s: '["'']message/s(end|tream)\b'
tasks/: '["'']tasks/(get|cancel|send|resubscribe|pushNotification|list)'
/message:s: /message:s(end|tream)
well-known/agent: agent(-card)?\.json
-update: '["''](status|artifact)-update["'']'
parts: '(\[|get\()["'']parts["'']|["'']parts["'']\s*:'
artifacts: '(\[|get\()["'']artifacts["'']'
skills: '["'']capabilities["'']\s*:'
contextId: '["''](kind|state)["'']'
protocolBinding: '["'']protocolBinding["'']'
supportedInterfaces: '["'']supportedInterfaces["'']'
Update: task(Status|Artifact)Update\b
a2a: '["'']a2a[."'']|["''](kind|state|result|jsonrpc|signatures|perPage)["'']|_a2a_compat|x-a2a-|a2a-protocol\.org/errors'
A2A: '["''](kind|state|result|jsonrpc|signatures|perPage)["'']|X-A2A-'
