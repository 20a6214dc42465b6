"""Each module here has `register(server)`, and is found by itself unless its name starts with `_`.

| To | Use |
|---|---|
| Add hovers, lenses, hints, code actions or diagnostics | the lists of `server.providers` |
| Have them asked for again | `server.providers.refresh`, `server.diagnostics.republish` |
| Handle a command, or any other message | `server.command`, `server.on` |
| Use the engine | `await server.analyse(lambda session: ...)` |
| Find a document, convert positions, build edits | `server.documents.get`, `Document` |
| Know what is shown, and in which language | `server.diagnostics.findings`, `.language_of` |
| Know whether code may run | `server.trusted` |
| Show progress or a report, ask for input, edit | `server.client` |

These modules are imported before the server answers `initialize`, so they import the interpreter
and the rules late.
"""
