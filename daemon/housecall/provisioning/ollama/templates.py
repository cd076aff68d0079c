"""Ollama templates for imported models. Ollama cannot run the Jinja template that comes with the weights."""

# The wording is what each family was trained on, from its model card. A template that mentions .Tools has the
# `tools` capability, and Ollama finds calls in a reply by the text that follows `if .ToolCalls`.
_SMOLLM_TOOLS = """\
You are an expert in composing functions. You are given a question and a set of possible functions. \n\
Based on the question, you will need to make one or more function/tool calls to achieve the purpose. \n\
If none of the functions can be used, point it out and refuse to answer. \n\
If the given question lacks the parameters required by the function, also point it out.

You have access to the following tools:
<tools>[{{ range $i, $tool := .Tools }}{{ if $i }}, {{ end }}{{ json $tool }}{{ end }}]</tools>

The output MUST strictly adhere to the following format, and NO other text MUST be included.
The example format is as follows. Please make sure the parameter type is correct. \
If no function call is needed, please make the tool calls an empty list '[]'.
<tool_call>[
{"name": "func_name1", "arguments": {"argument1": "value1", "argument2": "value2"}},
... (more tool calls as required)
]</tool_call>"""
_QWEN_TOOLS = """\
# Tools

You may call one or more functions to assist with the user query.

You are provided with function signatures within <tools></tools> XML tags:
<tools>
{{ range .Tools }}{{ json . }}
{{ end }}</tools>

For each function call, return a json object with function name and arguments within <tool_call></tool_call> XML tags:
<tool_call>
{"name": <function-name>, "arguments": <args-json-object>}
</tool_call>"""
_CALL = '{"name": "{{ .Function.Name }}", "arguments": {{ json .Function.Arguments }}}'
_SMOLLM_CALLS = "<tool_call>[{{ range $i, $_ := .ToolCalls }}{{ if $i }}, {{ end }}" + _CALL + "{{ end }}]</tool_call>"
_QWEN_CALLS = "{{ range .ToolCalls }}<tool_call>\n" + _CALL + "\n</tool_call>{{ end }}"
_NO_THINKING = "<think>\n\n</think>\n\n"
_SMOLLM_WIDTH_WITH_TOOLS = 2048  # the 1.7B; its smaller siblings were not trained to call

CHATML_STOPS = ["<|im_start|>", "<|im_end|>"]


def template_for(jinja: str, width: int) -> str | None:
    """The template for a model with this chat template and hidden size. None leaves the choice to Ollama."""
    if "<|im_start|>" not in jinja or "<function=" in jinja or "<|im_sep|>" in jinja:
        return None
    opening = _NO_THINKING if "enable_thinking" in jinja else ""
    if "<tool_call>" in jinja:
        return _chatml_with_tools(_QWEN_TOOLS, _QWEN_CALLS) + opening
    if "SmolLM" in jinja and width == _SMOLLM_WIDTH_WITH_TOOLS:
        return _chatml_with_tools(_SMOLLM_TOOLS, _SMOLLM_CALLS)
    turns = "{{ range .Messages }}<|im_start|>{{ .Role }}\n{{ .Content }}<|im_end|>\n{{ end }}"
    return turns + "<|im_start|>assistant\n" + opening


def _chatml_with_tools(tools: str, calls: str) -> str:
    return (
        "{{ if or .System .Tools }}<|im_start|>system\n{{ .System }}"
        "{{ if .Tools }}{{ if .System }}\n\n{{ end }}" + tools + "{{ end }}<|im_end|>\n{{ end }}"
        "{{ range .Messages }}"
        '{{ if eq .Role "user" }}<|im_start|>user\n{{ .Content }}<|im_end|>\n'
        '{{ else if eq .Role "tool" }}<|im_start|>user\n<tool_response>\n{{ .Content }}\n</tool_response><|im_end|>\n'
        '{{ else if eq .Role "assistant" }}<|im_start|>assistant\n{{ .Content }}'
        "{{ if .ToolCalls }}" + calls + "{{ end }}<|im_end|>\n{{ end }}"
        "{{ end }}<|im_start|>assistant\n"
    )
