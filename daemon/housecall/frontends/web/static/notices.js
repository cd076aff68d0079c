import { $, make } from "./dom.js";
import { request } from "./link.js";
import { words } from "./words.js";

let fading;
let lastId = 0;

export function toast(text) {
  $("#toast").textContent = text;
  clearTimeout(fading);
  fading = setTimeout(() => $("#toast").replaceChildren(), 4000 + 60 * text.length);
}

/** A request whose failure is only to be shown. It then gives undefined. */
export const attempt = (fields) => request(fields).catch((error) => toast(error.message));

/** Opens a modal dialog, which goes when it is closed. */
export function openDialog(title, ...content) {
  const id = `dialog-${++lastId}`;
  const dialog = make("dialog", { "aria-labelledby": id }, make("h2", { id, tabindex: -1 }, title), ...content);
  dialog.addEventListener("close", () => dialog.remove());
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

export function cancelButton() {
  return make("button", { type: "button", onclick: ({ target }) => target.closest("dialog").close() }, words.cancel);
}

/** Only the yes button gives true. Escape, and Enter pressed blindly, are a no. */
export function askYesOrNo(question) {
  const no = make("button", { autofocus: "", onclick: () => dialog.close() }, words.no);
  const yes = make("button.primary", { onclick: () => dialog.close("yes") }, words.yes);
  const dialog = openDialog(question, make("div.buttons", {}, no, yes));
  return new Promise((resolve) => dialog.addEventListener("close", () => resolve(dialog.returnValue === "yes")));
}
