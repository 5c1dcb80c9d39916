"""Python inside notebooks and Markdown, handed to the Python rules as modules of its own."""
