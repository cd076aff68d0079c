import { $, make } from "./dom.js";
import { request } from "./link.js";
import { wasTappedHigh } from "./taps.js";
import { words } from "./words.js";

const READING_MS = 600; // a yes that comes sooner was meant for what stood there before
let fading, withdraw;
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

/** Shows why a dialog's request was refused. On a phone, its place may be out of view. */
export function showRefusal(element, why) {
  element.textContent = why;
  if (why) element.scrollIntoView({ block: "nearest" });
}

/** Closes the open question, which can no longer be answered. */
export const withdrawQuestion = () => withdraw?.();

/**
 * Only the yes button gives true. Escape, and Enter pressed blindly, are a no. A question that expires, or that
 * another replaces, gives null. It opens away from the finger, where no second tap can reach it.
 */
export function askYesOrNo(question, withinS) {
  withdrawQuestion();
  const no = make("button", { autofocus: "", onclick: () => dialog.close() }, words.no);
  const yes = make("button.primary", { disabled: "", onclick: () => dialog.close("yes") }, words.yes);
  const dialog = openDialog(question, make("div.buttons", {}, no, yes));
  dialog.classList.toggle("low", wasTappedHigh());
  setTimeout(() => (yes.disabled = false), READING_MS);
  withdraw = () => dialog.close("withdrawn");
  if (withinS) setTimeout(withdraw, 1000 * withinS);
  return new Promise((resolve) =>
    dialog.addEventListener("close", () => {
      if (dialog.returnValue === "withdrawn") toast(words.expired);
      resolve(dialog.returnValue === "withdrawn" ? null : dialog.returnValue === "yes");
    }),
  );
}
