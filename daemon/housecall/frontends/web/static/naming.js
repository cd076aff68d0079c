// Gives a device a name and a room.

import { $, make, setText, showList } from "./dom.js";
import { request } from "./link.js";
import { cancelButton, openDialog, showRefusal, toast } from "./dialogs.js";
import { fill, words } from "./words.js";

const MOST_SHOWN = 4;
const section = $("#unnamed");
const names = (asked) => request({ service: "names", request: asked });

let known = {};

export function showNames(listed) {
  known = listed;
  const devices = known.unnamed ?? [];
  showList(section.querySelector(".rows"), devices.slice(0, MOST_SHOWN), JSON.stringify, row);
  const count = devices.length - MOST_SHOWN;
  setText(section.querySelector(".more"), count > 0 ? fill(words.naming.more, { count }) : "");
  if (!devices.length && section.contains(document.activeElement)) $("#home-title").focus({ preventScroll: true });
  section.hidden = !devices.length;
}

const among = (list, device) => known[list]?.find(({ id }) => id === device.id);

function needOf(device) {
  const wanting = among("unnamed", device);
  return wanting && words.naming.needs[wanting.needs_name ? "name" : "room"];
}

function row(device) {
  const label = fill(words.controls.of_device, { control: words.naming.name_it, device: device.name });
  const text = make("span.text", {}, device.name, make("span.soft", {}, device.room ?? words.home.no_room));
  const opener = make("button.small", { "aria-label": label, onclick: () => rename(device) }, words.naming.name_it);
  return { element: make("li.entry", {}, text, opener) };
}

export function rename(device) {
  const name = make("input", { value: device.name, maxlength: 60, required: "", autocomplete: "off" });
  const wanting = among("unnamed", device);
  const offered = !device.room && wanting?.offered_room;
  const wasLight = Boolean(among("devices", device)?.light);
  const light = (wasLight || among("switches", device)) && make("input", { type: "checkbox", checked: wasLight });
  const room = make("input", { value: offered || device.room, maxlength: 60, list: "room-names", autocomplete: "off" });
  const fault = make("p.fault", { role: "alert" });
  const showFault = (error) => showRefusal(fault, error.message);
  const blink = () => names({ blink: device.id }).then(() => setText(fault, ""), showFault);
  const canBlink = device.can_blink ?? device.kind === "light";
  const form = make(
    "form",
    { onsubmit: save },
    make("label", {}, words.naming.name, name),
    make("label", {}, words.naming.room, room),
    offered && make("p.soft", {}, words.naming.offered),
    light && make("label.tick", {}, light, words.naming.is_light),
    fault,
    make(
      "div.buttons",
      {},
      canBlink && make("button.apart", { type: "button", onclick: blink }, words.naming.blink),
      cancelButton(),
      make("button.primary", {}, words.naming.save),
    ),
  );
  const dialog = openDialog(fill(words.naming.dialog, device), form);
  let isSaving = false;
  if (!wanting || wanting.needs_name) name.select();
  else (offered ? dialog.querySelector("h2") : room).focus(); // a phone's keyboard would be in the way of a mere yes

  async function save(event) {
    event.preventDefault();
    const changed = Object.entries({ name: name.value.trim(), room: room.value.trim() }).filter(
      ([key, value]) => value !== (device[key] ?? ""),
    );
    if (light && light.checked !== wasLight) changed.push(["light", light.checked]);
    if (!changed.length) return needOf(device) ? showRefusal(fault, needOf(device)) : dialog.close();
    if (isSaving) return;
    isSaving = true;
    try {
      await names({ device: device.id, ...Object.fromEntries(changed) });
      dialog.close();
      toast(needOf(device) ? fill(words.naming.partly_saved, { need: needOf(device) }) : words.naming.saved);
    } catch (error) {
      showFault(error);
    }
    isSaving = false;
  }
}
