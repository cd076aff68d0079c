import { $, make, setText } from "./dom.js";
import { icon } from "./icons.js";
import { attempt } from "./dialogs.js";
import { fill, words } from "./words.js";

const BARS = 7;
const bars = Array.from({ length: BARS }, () => make("i"));
const mute = $("#mute");

$("#level").append(...bars);
mute.append(icon("microphone"), icon("muted"));
mute.onclick = () => attempt({ mute: mute.getAttribute("aria-pressed") !== "true" });

function stateOf(status) {
  if (status.doing !== "idle") return status.doing;
  if (!status.has_audio) return "typed_only";
  if (status.muted) return "muted";
  if (!status.hears) return "deaf";
  return status.wake ? "waiting" : "listening";
}

export function showStatus(status) {
  const state = stateOf(status);
  document.body.classList.toggle("is-demo", status.is_demo);
  $("#listener").hidden = false;
  $("#listener").dataset.state = state;
  setText($("#doing"), fill(words.status[state], status));
  mute.hidden = $("#level").hidden = !status.has_audio;
  mute.setAttribute("aria-pressed", status.muted);
  $("#level").setAttribute("aria-valuenow", Math.round(status.level * 100));
  bars.forEach((bar, index) => bar.classList.toggle("reached", status.level * BARS > index + 0.2));
}
