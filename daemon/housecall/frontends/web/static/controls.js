// A control shows what its device reports, never what was asked of it.

import { make, setText } from "./dom.js";
import { hasIcon, icon } from "./icons.js";
import { askYesOrNo, attempt, toast } from "./notices.js";
import { fill, words } from "./words.js";

const SETTLE_MS = 400; // an arrow key held down is one change, not fifty

export const isMain = ({ control }) => control.type === "switch" || control.type === "button";

export function buildControl({ control, device }) {
  let underWay = 0;
  const view = BUILDERS[control.type](control, words.controls[control.label], work);

  async function work(call, args = {}) {
    underWay++;
    view.element.classList.add("busy");
    let result = await attempt({ control: device.id, call, arguments: args });
    if (result?.asks) result = await attempt({ control: device.id, yes: await askYesOrNo(result.reply) });
    if (result) toast(result.reply);
    if (--underWay) return;
    view.element.classList.remove("busy");
    view.show(device);
  }

  function update(now) {
    device = now.device;
    if (!underWay || isMain(now)) view.show(device);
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

function amount(control, label, work) {
  const { type, min, max, step, unit } = control;
  const input = make("input", { type, min, max, step, "aria-label": label });
  const shown = make("span.soft", { "aria-hidden": true });
  let isHeld = false;
  let settling;
  const tell = (value) => {
    setText(shown, type === "number" ? unit : value == null ? "–" : `${value}${unit}`);
    input.setAttribute("aria-valuetext", value == null ? words.controls.unknown : `${value}${unit}`);
  };
  input.oninput = () => {
    isHeld = true;
    tell(input.value);
  };
  input.onblur = input.onpointerup = () => setTimeout(() => (isHeld &&= Boolean(settling)));
  input.onchange = () => {
    clearTimeout(settling);
    settling = setTimeout(() => {
      isHeld = settling = false;
      if (input.value && input.reportValidity()) work(control.call, { [control.argument]: input.valueAsNumber });
    }, SETTLE_MS);
  };
  function show({ state }) {
    if (isHeld) return;
    const value = state[control.label];
    input.value = value ?? (type === "range" ? min : "");
    tell(value == null ? null : step >= 1 ? Math.round(value) : value);
  }
  return { element: make("label.setting", { "data-trait": control.label }, label, shown, input), show };
}

function choice(control, label, work) {
  const buttons = control.options.map(([value, reported, name]) => {
    const onclick = () => work(control.call, { [control.argument]: value });
    if (control.type === "choice") return make("button.small", { onclick }, name);
    const swatch = make("button.swatch", { onclick, title: name, "aria-label": name });
    swatch.style.setProperty("--color", `rgb(${reported})`);
    return swatch;
  });
  function show({ state }) {
    const isChosen = (index) => String(state[control.label]) === String(control.options[index][1]);
    buttons.forEach((each, index) => each.setAttribute("aria-pressed", isChosen(index)));
  }
  const group = make("div.options", { role: "group", "aria-label": label }, buttons);
  return { element: make("div.setting", {}, make("span", { "aria-hidden": true }, label), group), show };
}

function tick(control, label, work) {
  const box = make("input", { type: "checkbox", onchange: () => work(control.call, { [control.argument]: box.checked }) });
  const show = ({ state }) => (box.checked = state[control.label] ?? box.checked);
  return { element: make("label.setting", {}, label, box), show };
}

const BUILDERS = { switch: toggle, button, range: amount, number: amount, choice, colors: choice, tick };
