# A file that imports nothing of the SDK is still parsed if it has one of these words and matches its pattern.
.root: part\w*(\[\w+\])?\.root\b|\.root\.(text|data|file|kind)\b
'"root"': attr\(\w*(part|p), *"root"
"'root'": attr\(\w*(part|p), *'root'
kind: \.kind\b.{0,20}\s*(case +)?["'](text|file|data|task|message|status-update|artifact-update)["']
TODO(a2a-migrate): "# TODO"
