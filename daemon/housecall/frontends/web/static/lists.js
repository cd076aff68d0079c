// Timers and schedules, what was learned, and health.

import { $, make, setText, showSection } from "./dom.js";
import { nameOf } from "./home.js";
import { icon } from "./icons.js";
import { attempt } from "./notices.js";
import { fill, words } from "./words.js";

/** A row with a button that sends `removal`, if it has one. */
function entry({ symbol, title, removal }) {
  const [text, note] = [make("span"), make("span.soft")];
  const label = fill(words.remove, { what: title });
  const remover = make("button.round.quiet", { "aria-label": label, title: label }, icon("remove"));
  remover.onclick = () => attempt(removal);
  const element = make("li.entry", { "data-symbol": symbol }, icon(symbol), make("span.text", {}, text, note), removal && remover);
  function update(now) {
    setText(text, now.title);
    setText(note, now.note ?? "");
  }
  return { element, update };
}

const keyOf = ({ removal, title }) => JSON.stringify(removal ?? title);

function clock(seconds) {
  const two = (number) => String(Math.floor(number)).padStart(2, "0");
  const hours = seconds >= 3600 ? `${Math.floor(seconds / 3600)}:` : "";
  return `${hours}${two((seconds / 60) % 60)}:${two(seconds % 60)}`;
}

function scheduleEntry({ id, kind, label, text, next, seconds_left }) {
  const removal = { service: "schedules", request: { cancel: [id] } };
  if (kind !== "timer") return { symbol: "clock", title: text, removal };
  const note = fill(next ? words.schedules.left : words.schedules.paused, { time: clock(Math.max(seconds_left, 0)) });
  return { symbol: "timer", title: label || words.schedules.timer, note, removal };
}

export function showSchedules({ schedules = [], missed = [], error }) {
  const entries = [...missed.map((title) => ({ symbol: "warning", title })), ...schedules.map(scheduleEntry)];
  showSection($("#schedules"), entries, keyOf, entry, error);
}

function namingEntries({ id, name, room, aliases }) {
  const forget = (more) => ({ service: "names", request: { forget: id, ...more } });
  const entries = aliases.map((alias) => ({
    symbol: "tag",
    title: alias,
    note: fill(words.learned.alias, { device: nameOf(id) }),
    removal: forget({ alias }),
  }));
  const title = [name, room].filter(Boolean).join(" · ");
  return title ? [...entries, { symbol: "tag", title, note: name ? words.learned.name : fill(words.learned.room, { device: nameOf(id) }), removal: forget() }] : entries;
}

export function showLearned(phrases, { devices = [], error }) {
  const entries = phrases.map(({ text, does }) => ({
    symbol: "phrase",
    title: text,
    note: does,
    removal: { forget_phrase: text },
  }));
  showSection($("#learned"), [...entries, ...devices.flatMap(namingEntries)], keyOf, entry, error);
}

export function showFaults(faults) {
  const entries = Object.entries(faults).map(([part, note]) => ({
    symbol: "warning",
    title: words.health.parts[part] ?? part,
    note,
  }));
  showSection($("#health"), entries, keyOf, entry);
  const parts = new Intl.ListFormat(words.lang).format(entries.map(({ title }) => title));
  setText($("#trouble"), parts && fill(words.health.trouble, { parts }));
}
