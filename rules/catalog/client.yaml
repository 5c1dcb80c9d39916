- code: A2A501
  name: client-call
  level: fix
  why: >-
    `send_message` takes a whole request on 1.x, and yields each event bare.
  examples:
    - before: |
        from a2a.client import Client
