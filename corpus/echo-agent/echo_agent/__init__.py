"""An A2A agent that repeats what it is sent."""
