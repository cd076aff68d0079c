// Faults: a banner that stays in view, and under Health the cause of each and what to do.

import { $, make, setText, showSection } from "./dom.js";
import { icon } from "./icons.js";
import { showPane } from "./panes.js";
import { fill, words } from "./words.js";

$("#trouble button").onclick = () => showPane("more", $("#health-title"));

/** With null, the daemon cannot be asked, and what it last said may no longer hold. */
export function showFaults(faults) {
  const entries = Object.entries(faults ?? {});
  showSection($("#health"), entries, JSON.stringify, row, !faults && words.health.unknown);
  const parts = new Intl.ListFormat(words.lang).format(entries.map(([part]) => nameOf(part)));
  setText($("#trouble span"), parts && fill(words.health.trouble, { parts }));
  $("#trouble").hidden = !parts;
}

const nameOf = (part) => words.health.parts[part] ?? part;

function row([part, cause]) {
  const help = make("span.help", {}, words.health.help[part] ?? words.health.help.other);
  const text = make("span.text", {}, nameOf(part), make("span.soft", {}, cause), help);
  return { element: make("li.entry", { "data-symbol": "warning" }, icon("warning"), text) };
}
