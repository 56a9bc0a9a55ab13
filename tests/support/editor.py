"""The real server, driven through pytest-lsp."""

import asyncio
import contextlib
import copy
import functools

import pytest_lsp
from lsprotocol import types
from pygls.protocol import default_converter

from skill_lsp.lsp.uris import to_path
from support.forked_server import forked_server

PROFILES = ("visual-studio-code", "neovim@v0.11.0")
TIMEOUT = 60


class Editor:
    """Paths are relative to the root. Positions are found by the text at them, in the agreed encoding."""

    def __init__(self, client, root):
        self.client, self.root = client, root
        self.texts, self.versions, self.published = {}, {}, {}
        self.status, self.encoding = {}, "utf-16"

    def uri(self, path):
        return (self.root / path).as_uri()

    def document(self, path):
        return types.TextDocumentIdentifier(self.uri(path))

    def text(self, path):
        return self.texts[path] if path in self.texts else (self.root / path).read_bytes().decode("utf-8-sig")

    def open(self, path, text=None):
        self.texts[path], self.versions[path] = self.text(path) if text is None else text, 1
        item = types.TextDocumentItem(self.uri(path), "markdown", 1, self.texts[path])
        self.client.text_document_did_open(types.DidOpenTextDocumentParams(item))

    def change(self, path, text):
        self.texts[path] = text
        self.versions[path] += 1
        document = types.VersionedTextDocumentIdentifier(version=self.versions[path], uri=self.uri(path))
        change = types.TextDocumentContentChangeWholeDocument(text)
        self.client.text_document_did_change(types.DidChangeTextDocumentParams(document, [change]))

    def close(self, path):
        del self.texts[path], self.versions[path]
        self.client.text_document_did_close(types.DidCloseTextDocumentParams(self.document(path)))

    def _units(self, text):
        return len(text.encode(f"{self.encoding}-le".replace("8-le", "8"))) // (int(self.encoding[4:]) // 8)

    def position(self, path, needle, shift=0):
        text = self.text(path)
        before = text[: text.index(needle) + shift]
        return types.Position(before.count("\n"), self._units(before.rpartition("\n")[2]))

    def offset(self, path, position):
        lines = self.text(path).split("\n")
        line = lines[position.line] if position.line < len(lines) else ""
        column = next(at for at in range(len(line) + 1) if self._units(line[:at]) == position.character)
        return sum(len(each) + 1 for each in lines[: position.line]) + column

    def text_at(self, path, place):
        return self.text(path)[self.offset(path, place.start) : self.offset(path, place.end)]

    def at(self, path, needle, shift=0):
        """Keyword arguments for any request about a position."""
        return {"text_document": self.document(path), "position": self.position(path, needle, shift)}

    async def until(self, condition):
        async with asyncio.timeout(TIMEOUT):
            while not (result := condition()):
                await asyncio.sleep(0.01)
        return result

    async def ready(self):
        await self.until(lambda: self.status.get("state") == "ready")

    async def diagnostics(self, path, having=(), lacking=()):
        """The diagnostics of a file's latest version, once they have some rules and lack others."""

        def arrived():
            params = self.published.get(self.uri(path))
            codes = {diagnostic.code for diagnostic in params.diagnostics} if params else set()
            is_current = params and params.version == self.versions.get(path)
            return is_current and codes >= set(having) and codes.isdisjoint(lacking) and params

        return list((await self.until(arrived)).diagnostics)

    async def actions(self, path, needle, only=None):
        position = self.position(path, needle)
        context = types.CodeActionContext([], only)
        params = types.CodeActionParams(self.document(path), types.Range(position, position), context)
        return {action.title: action for action in await self.client.text_document_code_action_async(params)}

    async def request(self, method, **params):
        return await self.client.protocol.send_request_async(method, params)

    def _path(self, uri):
        return to_path(uri).removeprefix(f"{self.root}/")

    def apply(self, edit):
        """Open files change in their buffers, and others on disk."""
        for uri, edits in (edit.changes or {}).items():
            self._splice(self._path(uri), edits)
        for change in edit.document_changes or ():
            if isinstance(change, types.TextDocumentEdit):
                self._splice(self._path(change.text_document.uri), change.edits)
                continue
            target = self.root / self._path(change.uri if change.kind == "create" else change.new_uri)
            target.parent.mkdir(parents=True, exist_ok=True)
            if change.kind == "create":
                target.touch()
                continue
            old = self._path(change.old_uri)
            for path in [path for path in self.texts if f"{path}/".startswith(f"{old}/")]:
                (self.root / path).write_bytes(self.texts[path].encode())
                self.close(path)
            (self.root / old).rename(target)

    def _splice(self, path, edits):
        text = self.text(path)
        spans = [
            (self.offset(path, edit.range.start), self.offset(path, edit.range.end), edit.new_text)
            for edit in edits
        ]
        for start, end, new in sorted(spans, key=lambda span: span[:2])[::-1]:
            text = text[:start] + new + text[end:]
        if path in self.texts:
            self.change(path, text)
        else:
            (self.root / path).write_bytes(text.encode())


@functools.cache
def _converter():
    """lsprotocol takes a code action that has a command for a bare command."""
    converter = default_converter()
    converter.register_structure_hook(
        types.Command | types.CodeAction, lambda value, _: converter.structure(value, types.CodeAction)
    )
    return converter


def _make_client(editor_box):
    client = pytest_lsp.LanguageClient(converter_factory=_converter)

    @client.feature(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)
    def publish(params):
        editor_box[0].published[params.uri] = params

    @client.feature("skill-lsp/status")
    def status(params):
        editor_box[0].status = params._asdict()

    @client.feature(types.WINDOW_SHOW_MESSAGE)
    def message(params):
        client.messages.append(params)

    @client.feature(types.PROGRESS)
    def progress(params):
        client.progress_reports.setdefault(params.token, []).append(params.value)

    for method in (
        types.CLIENT_REGISTER_CAPABILITY,
        types.CLIENT_UNREGISTER_CAPABILITY,
        types.WINDOW_WORK_DONE_PROGRESS_CREATE,
        types.WORKSPACE_CODE_LENS_REFRESH,
        types.WORKSPACE_INLAY_HINT_REFRESH,
    ):
        client.feature(method)(lambda params: None)
    return client


@contextlib.asynccontextmanager
async def editing(root, profile=PROFILES[0], folders=("",), settings=None, encoding=None, offers=()):
    """`async with editing(tmp_path) as editor`, with the given folders of `root` as the workspace."""
    box = []
    client = _make_client(box)
    box.append(editor := Editor(client, root))
    capabilities = copy.deepcopy(pytest_lsp.client_capabilities(profile))
    capabilities.experimental = {"skill-lsp": dict.fromkeys(offers, True)}
    if encoding:
        capabilities.general = types.GeneralClientCapabilities(position_encodings=[encoding])
    workspace = [types.WorkspaceFolder(editor.uri(folder), folder) for folder in folders]
    params = types.InitializeParams(
        capabilities, workspace_folders=workspace, initialization_options=settings
    )
    async with forked_server(client):
        editor.capabilities = (await client.initialize_session(params)).capabilities
        editor.encoding = types.PositionEncodingKind(editor.capabilities.position_encoding).value
        yield editor
        await asyncio.wait_for(client.shutdown_async(None), TIMEOUT)
