"""The real SDK against a server on loopback."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from support.corridor import BRIEF, FIRST_DRAFT, SEEK

KEY = "sk-a-secret-of-some-length"


def completion(content, finish_reason="stop", usage=True, **message):
    choice = {
        "index": 0,
        "finish_reason": finish_reason,
        "message": {"role": "assistant", "content": content, **message},
    }
    counts = {"usage": {"prompt_tokens": 7, "completion_tokens": 3, "total_tokens": 10}} if usage else {}
    return 200, "application/json", json.dumps({"id": "1", "model": "served", "choices": [choice], **counts})


def failure(status, message):
    return status, "application/json", json.dumps({"error": {"message": message}})


GOOD = [completion(reply) for reply in FIRST_DRAFT]
HANG = None


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        server = self.server
        server.requests.append((self.headers, json.loads(self.rfile.read(int(self.headers["Content-Length"])))))
        if (answer := server.answers.pop(0)) is HANG:
            server.done.wait()
            return
        self.send_response(answer[0])
        self.send_header("Content-Type", answer[1])
        self.send_header("Retry-After-Ms", "1")
        self.end_headers()
        self.wfile.write(answer[2].encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def server():
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as running:
        running.requests, running.answers, running.done = [], [], threading.Event()
        threading.Thread(target=running.serve_forever, args=[0.01]).start()
        yield running
        running.done.set()
        running.shutdown()


@pytest.fixture
def generate(author, corridor, server):
    Path("brief.md").write_text(BRIEF)

    def run(answers, *flags):
        server.answers = [*answers]
        url = f"http://127.0.0.1:{server.server_port}/v1"
        where = "--env corridor --brief brief.md --rounds 0 --workers 1 --out policy --base-url"
        return author("generate", *where.split(), url, *flags)

    return run


def recorded():
    return json.loads(Path("policy.cassette.json").read_text())["exchanges"]


def test_a_base_url_needs_no_key_and_the_request_suits_reasoning_models(generate, server):
    done = generate(GOOD, "--model", "local")
    assert (done.exit_code, Path("policy/rules.pl").read_text()) == (0, SEEK)
    assert "Chose --llm openai" in done.stderr
    assert [(body["model"], sorted(body)) for _, body in server.requests] == [("local", ["messages", "model"])] * 3
    assert json.loads(Path("policy/policy.json").read_text())["tokens"] == {"prompt": 21, "reply": 9}


def test_the_key_is_sent_but_never_stored_or_shown(generate, server, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    done = generate([completion(f"Your key is {KEY}.\n{FIRST_DRAFT[0]}"), failure(400, f"Bad request from {KEY}")])
    assert server.requests[0][0]["Authorization"] == f"Bearer {KEY}"
    assert len(recorded()) == 1
    assert KEY not in done.output + Path("policy.cassette.json").read_text()


@pytest.mark.parametrize(
    ("answers", "message"),
    [
        ([failure(200, "out of memory")], "out of memory"),
        ([(200, "text/html", "<html>Sign in</html>")], "did not answer with a chat completion"),
        ([(200, "application/json", '{"choices": [')], "failed"),
        ([(200, "application/json", "[]")], "did not answer with a chat completion"),
        ([completion(None, refusal="I will not.")], "the model refused: I will not"),
        ([failure(401, "no")], "OPENAI_API_KEY"),
        ([failure(404, "no such model")], "--model"),
        ([failure(400, "context too long")], "context too long"),
        ([failure(500, "broken")] * 4, "broken"),
        ([HANG], "--timeout"),
    ],
)
def test_a_fault_ends_in_plain_words_and_the_run_goes_on_later(generate, server, answers, message):
    done = generate([GOOD[0], *answers], *["--timeout", 2] * (answers == [HANG]))
    assert (done.exit_code, server.answers, Path("policy").exists()) == (1, [], False)
    assert message in done.stderr
    assert generate(GOOD[1:]).exit_code == 0


@pytest.mark.parametrize(
    ("bad", "told"),
    [(completion(""), "no code block"), (completion(None), "no code block"), (completion("x", "length"), "cut off")],
)
def test_an_empty_or_cut_off_reply_is_repaired(generate, server, bad, told):
    assert generate([bad, *GOOD]).exit_code == 0
    assert told in server.requests[1][1]["messages"][0]["content"]


def test_a_rate_limit_is_waited_out(generate):
    assert generate([failure(429, "slow down"), failure(503, "busy"), *GOOD]).exit_code == 0


def test_thinking_is_stored_but_not_read_and_missing_usage_is_estimated(generate):
    thought = "<think>\n```prolog\ndown(X).\n```\n</think>\n"
    assert generate([completion(thought + reply, usage=False) for reply in FIRST_DRAFT]).exit_code == 0
    assert Path("policy/rules.pl").read_text() == SEEK
    assert recorded()[1]["reply"]["text"] == thought + FIRST_DRAFT[1]
    assert recorded()[1]["reply"]["tokens_estimated"]


def test_a_server_that_is_not_there_is_named(generate, server):
    server.shutdown()
    server.server_close()
    done = generate([])
    assert done.exit_code == 1
    assert f"127.0.0.1:{server.server_port} cannot be reached" in done.stderr
