"""The users' own tests: their mocks and fakes, patch targets, and assertions."""
