# What a project must declare to run on the new SDK.

# The first release on which 0.3 clients keep their error codes and their push-config calls.
floor: "1.4.1"
ceiling: "2"

# Import name: the extra that installs it, and the extras that do so as well.
extras:
  fastapi: {extra: fastapi, also: [all]}
  starlette: {extra: http-server, also: [all, fastapi]}

# The 0.3 extra that installed every package listed under `extras`.
old_server_extra: http-server

removed_extras: [vertex]

# Import name: the requirement for a package that the SDK no longer installs.
no_longer_installed:
  httpx_sse: {name: httpx-sse, versions: ">=0.4"}
