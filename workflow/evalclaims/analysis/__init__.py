"""Tables in, tables out. Nothing here reads a file or draws."""
