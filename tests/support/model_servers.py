"""A fake at the wire that speaks all three styles of model server, for exact replies and faults."""

import json
import threading
from http.server import ThreadingHTTPServer

import pytest

STYLES = ["ollama", "openai", "anthropic"]


def event(data):
    name = f"event: {data['type']}\r\n".encode() if "type" in data else b""
    return name + b"data: " + json.dumps(data, ensure_ascii=False).encode() + b"\r\n\r"


def _openai(delta, finish_reason=None):
    return event({"choices": [{"index": 0, "delta": delta, "finish_reason": finish_reason}]})


class Lines:
    """What a server of one style sends. Each method gives a list of lines."""

    def __init__(self, api):
        self.api = api

    def text(self, text):
        return {
            "ollama": [{"message": {"role": "assistant", "content": text}}],
            "openai": [_openai({"content": text})],
            "anthropic": [self._delta(0, type="text_delta", text=text)],
        }[self.api]

    def thought(self, text):
        return {
            "ollama": [{"message": {"role": "assistant", "content": "", "thinking": text}}],
            "openai": [b": waiting\n", _openai({"content": None, "reasoning": text, "reasoning_content": text})],
            "anthropic": [event({"type": "ping"}), self._delta(0, type="thinking_delta", thinking=text)],
        }[self.api]

    def call(self, index, name, arguments):
        """Arguments come in fragments, where the style has them. Text stands for JSON as it was written."""
        if self.api == "ollama":
            call = {"function": {"name": name, "arguments": arguments}}
            return [{"message": {"role": "assistant", "tool_calls": [call]}}]
        written = arguments if isinstance(arguments, str) else json.dumps(arguments) if arguments else ""
        fragments = [written[at : at + 5] for at in range(0, len(written), 5)]
        if self.api == "openai":
            parts = [{"id": f"id{index}", "function": {"name": name, "arguments": ""}}]
            parts += [{"function": {"arguments": fragment}} for fragment in fragments]
            return [_openai({"tool_calls": [{"index": index} | part]}) for part in parts]
        block = {"type": "tool_use", "id": f"id{index}", "name": name, "input": {}}
        start = event({"type": "content_block_start", "index": index, "content_block": block})
        return [start, *(self._delta(index, type="input_json_delta", partial_json=part) for part in fragments)]

    def end(self, cut_short=False):
        reason = "length" if cut_short else "stop"
        stop = {"type": "message_delta", "delta": {"stop_reason": "max_tokens" if cut_short else "end_turn"}}
        return {
            "ollama": [{"message": {"role": "assistant", "content": ""}, "done": True, "done_reason": reason}],
            "openai": [_openai({}, reason), event({"choices": [], "usage": {}}), b"data: [DONE]\n"],
            "anthropic": [event(stop), event({"type": "message_stop"})],
        }[self.api]

    def error(self, kind):
        error = {"type": "error", "error": {"type": kind, "message": "Sorry"}}
        return [{"error": kind}] if self.api == "ollama" else [event(error)]

    def says(self, text):
        return self.text(text) + self.end()

    def _delta(self, index, **delta):
        return event({"type": "content_block_delta", "index": index, "delta": delta})


class FakeModelServer:
    """Answers every request with `reply`, which is as for `FakeOllama`."""

    def __init__(self):
        from tests.support.ollama import _Handler

        class Handler(_Handler):
            def do_POST(handler):
                self.headers.append(handler.headers)
                super().do_POST()

            def end_headers(handler):
                if self.location:
                    handler.send_header("Location", self.location)
                super().end_headers()

        self.reply = []
        self.location = None
        self.paths, self.bodies, self.headers = [], [], []
        self.abandoned = threading.Event()
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self._server.fake = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"

    def reply_to(self, path, body):
        self.paths.append(path)
        self.bodies.append(body)
        return self.reply(body) if callable(self.reply) else self.reply

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()


@pytest.fixture
def model_server():
    with FakeModelServer() as server:
        yield server
