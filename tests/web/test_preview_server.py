"""What the server of `exrink preview` accepts and refuses."""

import http.client
import json
import struct
from pathlib import Path

import pytest
from sample_frames import write_frame


@pytest.fixture(autouse=True)
def _write_input(tmp_path):
    write_frame(tmp_path / "frame.exr")


def send_request(url, method="GET", path="/", query=None, body=None, headers=None):
    connection = http.client.HTTPConnection(url.hostname, url.port, timeout=60)
    connection.request(method, f"{path}?{url.query if query is None else query}", body, headers or {})
    response = connection.getresponse()
    return response.status, response.read()


def call_action(url, action, **request):
    status, body = send_request(url, "POST", f"/api/{action}", body=json.dumps(request))
    assert status == 200
    return json.loads(body[4 : 4 + struct.unpack("=I", body[:4])[0]])


def make_look(**settings):
    return [{"type": "edges", "settings": settings}]


def test_token_host_and_origin_are_required(start_preview):
    url = start_preview("frame.exr")
    assert send_request(url)[0] == 200
    assert send_request(url, headers={"Host": f"localhost:{url.port}"})[0] == 200
    assert url.query != start_preview("frame.exr").query
    for method, path in [("GET", "/"), ("POST", "/api/job")]:
        for query in ["", "token=", url.query[:-1], url.query + "0"]:
            assert send_request(url, method, path, query)[0] == 403
        for headers in [{"Host": f"example.invalid:{url.port}"}, {"Host": "127.0.0.1:1"}, {"Origin": "null"},
                        {"Origin": "http://127.0.0.1:1"}]:
            assert send_request(url, method, path, headers=headers)[0] == 403
    assert send_request(url, path="/frame.exr")[0] == 404


def test_only_loopback_is_bound(start_preview, run_exrink):
    url = start_preview("frame.exr")
    sockets = [line.split() for line in Path("/proc/net/tcp").read_text().splitlines()]
    assert [row[1][:8] for row in sockets if row[1].endswith(f":{url.port:04X}") and row[3] == "0A"] == ["0100007F"]
    assert "--port" in run_exrink("preview", "frame.exr", "--no-browser", "--port", str(url.port), exit_code=4).stderr


def test_large_and_invalid_requests_are_refused(start_preview):
    url = start_preview("frame.exr")
    for headers in [{"Content-Length": "2000000"}, {"Transfer-Encoding": "chunked"}, {"Content-Encoding": "gzip"}]:
        assert send_request(url, "POST", "/api/draw", headers=headers)[0] == 413
    for body in ["{", "[" * 100000, '{"look": [1]}', '{"frame": -1}', '{"view": "other"}']:
        assert b'"level":"error"' in send_request(url, "POST", "/api/draw", body=body)[1]
    assert "image" in call_action(url, "draw", look=make_look())


def test_only_the_named_files_are_read_and_written(start_preview, tmp_path):
    for name in ("named.exr", "secret.exr"):
        write_frame(tmp_path / name)
    url = start_preview("frame.exr", "edges", "mask=named.exr:shadow", "--save", "mine.toml")
    for value in ("shadow", "named.exr:A"):
        assert "image" in call_action(url, "draw", look=make_look(**{"width-map": value}))
    for key in ("custom", "brush", "mask", "width-map", "color-map", "edge-pass"):
        for action in ("draw", "save"):
            (message,) = call_action(url, action, look=make_look(**{key: "secret.exr"}))["messages"]
            assert (message["key"], "starting look" in message["text"]) == (key, True)
    assert "revision" in call_action(url, "save", look=make_look(), path="other.toml")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["frame.exr", "mine.toml", "named.exr", "secret.exr"]
    assert "--save" in call_action(start_preview("frame.exr"), "save", look=make_look())["messages"][0]["text"]


def test_an_older_request_is_canceled(start_preview):
    url = start_preview("frame.exr")
    assert "image" in call_action(url, "draw", look=make_look(), page="a", sequence=2)
    assert call_action(url, "draw", look=make_look(), page="a", sequence=1)["isCanceled"]
    assert "image" in call_action(url, "draw", look=make_look(), page="b", sequence=1)


def test_bad_arguments_fail_before_serving(run_exrink):
    assert "absent.exr" in run_exrink("preview", "absent.exr", "--no-browser", exit_code=3).stderr
    assert ".toml" in run_exrink("preview", "frame.exr", "--no-browser", "--save", "look.png", exit_code=2).stderr
    assert "width" in run_exrink("preview", "frame.exr", "--no-browser", "--set", "width=0", exit_code=2).stderr
