// A control shows what its device reports, never what was asked of it.

import { amount } from "./amount.js";
import { make } from "./dom.js";
import { hasIcon, icon } from "./icons.js";
import { askYesOrNo, attempt, toast } from "./dialogs.js";
import { fill, words } from "./words.js";

export const isMain = ({ control }) => ["switch", "button", "playback"].includes(control.type);

export function buildControl({ control, device }) {
  const underWay = new Set();
  const view = BUILDERS[control.type](control, words.controls[control.label], work);

  async function work(call, args = {}) {
    const action = JSON.stringify([call, args]);
    if (underWay.has(action)) return; // a double click
    underWay.add(action);
    view.element.classList.add("busy");
    let result = await attempt({ control: device.id, call, arguments: args });
    if (result?.asks) {
      const yes = await askYesOrNo(result.reply, result.answer_within_s);
      result = yes !== null && (await attempt({ control: device.id, yes }));
    }
    if (result) toast(result.reply);
    underWay.delete(action);
    if (underWay.size) return;
    view.element.classList.remove("busy");
    view.show(device);
  }

  function update(now) {
    device = now.device;
    if (!underWay.size || isMain(now)) view.show(device);
  }
  return { element: view.element, update };
}

const named = (label, device) => fill(words.controls.of_device, { control: label, device: device.name });

function toggle(control, label, work) {
  const isOn = () => element.getAttribute("aria-checked") === "true";
  const element = make("button.switch", { role: "switch", onclick: () => work(isOn() ? control.off : control.on) });
  function show(device) {
    element.setAttribute("aria-label", device.name);
    element.setAttribute("aria-checked", device.lit);
  }
  return { element, show };
}

function button(control, label, work) {
  const onclick = () => work(control.call, control.arguments);
  const element = hasIcon(control.label)
    ? make("button.round", { title: label, onclick }, icon(control.label))
    : make("button.small", { onclick }, label);
  return { element, show: (device) => element.setAttribute("aria-label", named(label, device)) };
}

function playback(control, label, work) {
  let isPlaying;
  const element = make("button.round", { onclick: () => work(isPlaying ? control.off : control.on) });
  function show(device) {
    const wasPlaying = isPlaying;
    isPlaying = device.state.playback === "playing";
    if (isPlaying !== wasPlaying) element.replaceChildren(icon(isPlaying ? "pause" : "start"));
    element.title = isPlaying ? words.controls.pause : label;
    element.setAttribute("aria-label", named(element.title, device));
  }
  return { element, show };
}

function choice(control, label, work) {
  const buttons = control.options.map(([value, reported, name]) => {
    const onclick = () => work(control.call, { [control.argument]: value });
    if (control.type !== "colors") return make("button.small", { onclick }, name);
    const swatch = make("button.swatch", { onclick, title: name, "aria-label": name });
    swatch.style.setProperty("--color", `rgb(${reported})`);
    return swatch;
  });
  function show({ state }) {
    const value = control.type === "steps" ? state.power !== false && Math.round(state[control.label]) : state[control.label];
    const isChosen = (index) => String(value) === String(control.options[index][1]);
    buttons.forEach((each, index) => each.setAttribute("aria-pressed", isChosen(index)));
  }
  const group = make(`div.options.${control.type}`, { role: "group", "aria-label": label }, buttons);
  return { element: make("div.setting", {}, make("span", { "aria-hidden": true }, label), group), show };
}

function tick(control, label, work) {
  const box = make("input", { type: "checkbox", onchange: () => work(control.call, { [control.argument]: box.checked }) });
  const show = ({ state }) => (box.checked = state[control.label] ?? box.checked);
  return { element: make("label.setting", {}, label, box), show };
}

const BUILDERS = { switch: toggle, button, playback, range: amount, number: amount, choice, steps: choice, colors: choice, tick };
