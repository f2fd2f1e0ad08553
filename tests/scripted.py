"""An OpenAI-compatible server that replies as a test tells it to."""

import json
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler

from loopback import serving


def says(text, finish="stop", code=None):
    message = {"role": "assistant", "content": text}
    if code is not None:
        call = {"name": "python", "arguments": json.dumps({"code": code})}
        message["tool_calls"] = [{"id": "call1", "type": "function", "function": call}]
    return 200, {
        **{"id": "1", "object": "chat.completion", "created": 0, "model": "scripted"},
        "choices": [{"index": 0, "message": message, "finish_reason": finish}],
        "usage": {"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2},
    }


def fails(status, message="no"):
    return status, {"error": {"message": message}}


def last_text(request):
    content = request["messages"][-1]["content"]
    return content if isinstance(content, str) else content[-1]["text"]


@contextmanager
def scripted(script):
    """Yields the model's settings and the list of requests. `script` answers one request."""
    requests = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            requests.append(request | {"authorization": self.headers["Authorization"]})
            status, body = script(requests[-1])
            with suppress(ConnectionError):  # a test may have killed the client
                self.send_response(status)
                self.send_header("Content-Type", "application/json")
                self.end_headers()
                self.wfile.write(json.dumps(body).encode())

        def log_message(self, *_):
            pass

    with serving(Handler) as url:
        yield {"id": "openai-api/scripted/model", "base_url": f"{url}/v1"}, requests
