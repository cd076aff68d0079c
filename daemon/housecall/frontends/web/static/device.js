// One device: its state and main controls in a row, and the rest below once it is opened.

import { buildControl, isMain } from "./controls.js";
import { make, setText, showList } from "./dom.js";
import { hasIcon, icon } from "./icons.js";
import { rename } from "./naming.js";
import { words } from "./words.js";

export function deviceRow() {
  let device;
  const [name, summary] = [make("span.name"), make("span.soft")];
  const symbol = make("span.symbol");
  const opener = make("button.opener", { "aria-expanded": false, onclick: toggle }, symbol, name, " ", summary);
  const main = make("div.main");
  const others = make("div.others", { role: "group" });
  const renamer = make("button.plain", { onclick: () => rename(device) }, words.naming.rename);
  const drawer = make("div.drawer", { hidden: "" }, others, renamer);
  const element = make("li.device", {}, opener, main, drawer);

  function toggle() {
    drawer.hidden = !drawer.hidden;
    opener.setAttribute("aria-expanded", !drawer.hidden);
    drawControls();
  }

  function drawControls() {
    const controls = device.controls.map((control) => ({ control, device }));
    const keyOf = ({ control }) => JSON.stringify(control);
    showList(main, controls.filter(isMain), keyOf, buildControl);
    showList(others, drawer.hidden ? [] : controls.filter((each) => !isMain(each)), keyOf, buildControl);
  }

  function update(now) {
    if (now === device) return;
    if (now.kind !== device?.kind) symbol.replaceChildren(icon(hasIcon(now.class) ? now.class : now.kind));
    device = now;
    element.dataset.kind = device.kind;
    setText(name, device.name);
    setText(summary, device.summary);
    element.classList.toggle("lit", device.lit);
    element.classList.toggle("offline", !device.available);
    others.setAttribute("aria-label", device.name);
    drawControls();
  }
  return { element, update };
}
