// Gives a device a name and a room.

import { $, make, setText, showList } from "./dom.js";
import { request } from "./link.js";
import { cancelButton, openDialog, showRefusal, toast } from "./dialogs.js";
import { fill, words } from "./words.js";

const MOST_SHOWN = 4;
const section = $("#unnamed");
const names = (asked) => request({ service: "names", request: asked });

let unnamed = [];

export function showUnnamed(devices) {
  unnamed = devices;
  showList(section.querySelector(".rows"), devices.slice(0, MOST_SHOWN), JSON.stringify, row);
  const count = devices.length - MOST_SHOWN;
  setText(section.querySelector(".more"), count > 0 ? fill(words.naming.more, { count }) : "");
  if (!devices.length && section.contains(document.activeElement)) $("#home-title").focus({ preventScroll: true });
  section.hidden = !devices.length;
}

function row(device) {
  const label = fill(words.controls.of_device, { control: words.naming.name_it, device: device.name });
  const text = make("span.text", {}, device.name, make("span.soft", {}, device.room ?? words.home.no_room));
  const opener = make("button.small", { "aria-label": label, onclick: () => rename(device) }, words.naming.name_it);
  return { element: make("li.entry", {}, text, opener) };
}

const needOf = (listed) => listed && words.naming.needs[listed.room ? "name" : "room"];

export function rename(device) {
  const name = make("input", { value: device.name, maxlength: 60, required: "", autocomplete: "off" });
  const room = make("input", { value: device.room, maxlength: 60, list: "room-names", autocomplete: "off" });
  const fault = make("p.fault", { role: "alert" });
  const showFault = (error) => showRefusal(fault, error.message);
  const blink = () => names({ blink: device.id }).then(() => setText(fault, ""), showFault);
  const canBlink = device.can_blink ?? device.kind === "light";
  const form = make(
    "form",
    { onsubmit: save },
    make("label", {}, words.naming.name, name),
    make("label", {}, words.naming.room, room),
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
  name.select();

  async function save(event) {
    event.preventDefault();
    const changed = Object.entries({ name: name.value.trim(), room: room.value.trim() }).filter(
      ([key, value]) => value !== (device[key] ?? ""),
    );
    const need = () => needOf(unnamed.find(({ id }) => id === device.id));
    if (!changed.length) return need() ? showRefusal(fault, need()) : dialog.close();
    if (isSaving) return;
    isSaving = true;
    try {
      await names({ device: device.id, ...Object.fromEntries(changed) });
      dialog.close();
      toast(need() ? fill(words.naming.partly_saved, { need: need() }) : words.naming.saved);
    } catch (error) {
      showFault(error);
    }
    isSaving = false;
  }
}
