// What rings now, and the notices that nobody has been told yet.

import { attempt, toast } from "./dialogs.js";
import { $, make, setText, showList } from "./dom.js";
import { icon } from "./icons.js";
import { fill, words } from "./words.js";

const TITLE = document.title;
const schedules = (request) => attempt({ service: "schedules", request });

for (const button of document.querySelectorAll("#ringing button")) {
  button.onclick = async () => {
    const told = await schedules({ [button.value]: true });
    if (told && button.value === "snooze") toast(told.reply);
  };
}

export function showRinging(ringing) {
  const text = ringing.map((one) => one.text).join(" ");
  $("#ringing").hidden = !text;
  setText($("#ringing span"), text);
  const isAlert = ringing.some((one) => one.kind === "alert");
  $("#ringing").classList.toggle("is-alert", isAlert);
  $("#ringing [value=snooze]").hidden = isAlert;
  document.title = text || TITLE; // for a tab that is not in front
}

export function showNotices(notices) {
  const section = $("#notices");
  showList(section.querySelector(".rows"), notices, JSON.stringify, row);
  section.hidden = !notices.length;
}

function row({ id, text }) {
  const label = fill(words.controls.of_device, { control: words.notices.dismiss, device: text });
  const dismiss = make("button.small", { "aria-label": label, onclick: () => schedules({ dismiss: [id] }) }, words.notices.dismiss);
  return { element: make("li.entry", { "data-symbol": "warning" }, icon("warning"), make("span.text", {}, text), dismiss) };
}
