# The marks of 0.3 in files that are not Python, beyond the names in `translators/`.

# Files that are searched as text, by suffix and by a pattern for the name.
text_suffixes: [.js, .jsx, .mjs, .cjs, .ts, .tsx, .mts, .cts, .vue, .svelte, .html, .go, .java, .kt, .scala, .cs, .rs, .rb,
  .sh, .bash, .zsh, .ps1, .bat, .http, .rest, .hurl,
  .toml, .ini, .conf, .tf, .gradle, .kts, .csproj, .props, .mk, .dockerfile]
text_names: '(Dockerfile|Containerfile)(\..+)?|(GNU)?[Mm]akefile|[Jj]ustfile|Procfile|Jenkinsfile|Caddyfile|go\.mod|pom\.xml|yarn\.lock|bun\.lock'

# A data file is parsed only if it matches every pattern of one of these lists.
data_hints:
  - ['skills\W{0,4}:\s*(#.*\s*)*[-[&*]', 'url\W{0,4}:', 'capabilities\W{0,4}:|nput_?[mM]odes']
  - ['supported_?[iI]nterfaces']
  - ['kind\W{1,8}(text|file|data|task|message|status-update|artifact-update)\b']
  - ['parts\W{0,4}:', 'role\W{1,8}agent\b']
  - ['parts\W{0,4}:', 'artifact_?[iI]d']
  - ['message_?[iI]d\W{0,4}:', 'role\W{1,8}(user|agent|ROLE_)']
  - ['state\W{1,8}(submitted|working|completed|failed|cancel|rejected|input.req|auth.req|unknown|TASK_STATE)',
     '(context|task|session)_?[iI]d']
  - ['push_?[nN]otification_?[cC]onfig']
  - ['method\W{1,8}(message/s|tasks/|agent/getAuth|ListTask)']

# The Model Context Protocol has methods of these names too.
shared_methods: [tasks/get, tasks/cancel]

card_path: {v03: /.well-known/agent.json, v1: /.well-known/agent-card.json}
extensions_header: {v03: X-A2A-Extensions, v1: A2A-Extensions}

# The OAuth flows that 1.0 deprecates.
deprecated_flows: [implicit, password]

# Paging parameters that guides describe and no version has.
invented_paging: [page, perPage, cursor, limit]

# A pattern for a dependency on each SDK for 0.3, whose `word` is in every match.
sdks:
  - name: "@a2a-js/sdk"
    word: "@a2a-js/sdk"
    pattern: '@a2a-js/sdk(?:@(?:npm:)?|["'']:\s*"|["'']:\s*\{?\s*(?:"version"|specifier):\s*"?)[\^~=v]*(?P<version>0\.[\w.-]+)'
  - name: a2a-go
    word: a2a-go
    pattern: 'a2a-go[ @]v(?P<version>0\.[1-9][\w.-]*)'
  - name: the Java SDK
    word: a2a-java
    pattern: 'a2a-java-[\w-]+(?::|</artifactId>\s*<version>)(?P<version>0\.[\w.-]+)'
  - name: the Java SDK
    word: a2a-java
    pattern: '<[\w.-]*a2a[\w.-]*sdk[\w.-]*version>(?P<version>0\.[\w.-]+)'
  - name: the .NET SDK
    word: Include="A2A
    pattern: 'Include="A2A(?:\.AspNetCore)?"\s+Version="(?P<version>0\.[\w.-]+)'
