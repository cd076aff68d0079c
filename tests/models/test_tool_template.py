"""What a real Ollama shows a model of its tools, whatever the model's template."""

import json
from contextlib import aclosing

import httpx
import pytest

from housecall.models.backends import open_model
from housecall.models.server import ChatMessage, ModelFault, Prompt
from housecall.models.tool_template import with_json_tools
from housecall.provisioning.ollama.templates import template_for
from housecall.settings.models import ModelSettings
from tests.support.ollama import TINY_MODEL, says

ROOM = {"type": "string", "description": "哪个房间", "enum": ["hall", "attic"]}
PARAMETERS = {"type": "object", "required": ["room"], "properties": {"room": ROOM}}
FUNCTION = {"name": "look", "description": "Look in a room.", "parameters": PARAMETERS}
TOOL = {"type": "function", "function": FUNCTION}
ASKED = Prompt([ChatMessage("user", "Look in the hall.")], 2, tools=[TOOL])
# Each prints one JSON value, unless Ollama prints a struct in its place.
PRINTING = {
    '{{- range .Tools }}\n{"type": "function", "function": {{ .Function }}}\n{{- end }}': TOOL,
    "{{ range $i, $tool := $.Tools }}{{ if $i }},{{ else }} {{ end }}{{- $tool.Function -}}{{ end }}": FUNCTION,
    "{{ range .Tools }}{{ . }}{{ end }}": TOOL,
    "{{range .Tools}}{{with .Function}}{{/* {{ end }} */}}{{.Parameters}}{{end}}{{end}}": PARAMETERS,
    '{{ $all := .Tools }}{{ range $all }}{{ $f := .Function }}{{ printf "%v\\n" $f }}{{ end }}': FUNCTION,
    "{{ range .Tools }}{{ range $name, $one := .Function.Parameters.Properties }}{{ $one }}{{ end }}{{ end }}": ROOM,
}
TURNS = "{{ range .Messages }}{{ .Role }}: {{ .Content }}\n{{ end }}"
TEMPLATE = "".join(f"{printing}<next>" for printing in PRINTING) + TURNS


def post(server, path, body):
    response = httpx.post(f"http://{server.address}/api/{path}", json=body, trust_env=False, timeout=200)
    return response.raise_for_status().json()


def shown_by(server, request):
    rendered = post(server, "chat", request | {"_debug_render_only": True, "stream": False})
    return rendered["_debug_info"]["rendered_template"].split("<next>")


def loaded_in(server):
    return httpx.get(f"http://{server.address}/api/ps", trust_env=False).json()["models"]


async def ask(prompt=ASKED, **settings):
    async with aclosing(open_model(ModelSettings(timeout=250, **settings))) as model:
        return [piece async for piece in model.stream(prompt)]


async def test_a_real_ollama_renders_json_for_a_template_that_prints_structs(ollama_with_tiny_model, fake_ollama):
    real, name = ollama_with_tiny_model, "prints-structs:0.1b"
    post(real, "create", {"model": name, "from": TINY_MODEL, "template": TEMPLATE, "stream": False})
    fake_ollama.routes = {
        f"/api/{path}": lambda body, path=path: [post(real, path, body)] for path in ("show", "create")
    }
    await ask(name=name)
    (request,) = fake_ollama.chats

    *printed, turns = shown_by(real, request)
    assert list(map(json.loads, printed)) == list(PRINTING.values())
    assert turns == "user: Look in the hall.\n"
    assert "{look Look in a room. {object" in shown_by(real, request | {"model": name})[0]  # the user's is as it was
    assert len(loaded_in(real)) == 1


@pytest.mark.parametrize(
    "template",
    [
        template_for("<|im_start|> <tool_call>", 0),
        template_for("<|im_start|> SmolLM", 2048),
        "{{ .Tools }}{{ range .Tools }}{{ .Function.Name }}: {{ .Function | json }}{{ else }}{{ . }}{{ end }}",
        "{{ range .Tools }}{{ with .Function.Description }}{{ . }}{{ end }}{{ end }}{{ with .System }}{{ . }}{{ end }}",
        '{{ range .Tools }}{{ printf "%s}}" (json .Function) }}{{ print ". .Function" }}{{ end }}',
        "{% for tool in tools %}{{ tool | tojson }}{% endfor %}{{ end }}{{",
    ],
)
def test_a_template_that_prints_no_struct_is_left_alone(template):
    assert with_json_tools(template) == template


@pytest.fixture
def garbling(fake_ollama):
    fake_ollama.routes["/api/show"] = [{"capabilities": ["tools"], "model_info": {}, "template": TEMPLATE}]
    return fake_ollama


async def test_the_copy_is_made_once_and_again_if_it_is_lost(garbling):
    garbling.routes["/api/create"] = [{"status": "success"}]
    async with aclosing(open_model(ModelSettings())) as model:
        assert await model.calling() == "tools"
        garbling.on_tools = (404, "model not found")
        with pytest.raises(ModelFault):
            await anext(model.stream(ASKED))
        garbling.on_tools = says("")
        for _ in range(2):
            assert [piece async for piece in model.stream(ASKED)]
    made = [body["model"] for path, body in garbling.requests if path == "/api/create"]
    assert [body["model"] for body in garbling.chats] == [made[0]] * 3
    assert len(made) == 2


async def test_where_no_copy_can_be_made_the_model_is_shown_no_tools(garbling):
    garbling.routes["/api/create"] = (500, "read-only file system")
    async with aclosing(open_model(ModelSettings())) as model:
        assert await model.calling() == "schema"
    with pytest.raises(ModelFault, match=r"calling to schema.*read-only"):
        await ask(calling="tools")
    assert garbling.chats == []
