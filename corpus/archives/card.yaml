# The card that the ferry desk publishes.
name: Ferry desk
description: >
  Books crossings, and answers questions
  about the timetable.
url: https://ferry.example.com/a2a  # behind the gateway
preferredTransport: JSONRPC  # the kiosks know no other
protocolVersion: "0.3.0"
version: 2.4.0

capabilities:
  streaming: true  # see the load test before turning this off
defaultInputModes: [text/plain]
defaultOutputModes: [text/plain]

# Staff sign in; kiosks have a key.
securitySchemes:
  kiosk:
    type: apiKey
    in: header
    name: X-Kiosk-Key  # rotated monthly
  staff:
    type: http  # through the company's sign-in
    scheme: bearer
security:
  - kiosk: []
  - staff: []

skills:
  # More are planned.
  - id: book
    name: Book
    description: 'Books a crossing'
    tags: [travel]
