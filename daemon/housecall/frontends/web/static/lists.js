// Timers and schedules, automations, and what was learned.

import { $, setText } from "./dom.js";
import { nameOf } from "./home.js";
import { removableList } from "./removable.js";
import { fill, words } from "./words.js";

const [listSchedules, listAutomations, listLearned] = ["#schedules", "#automations", "#learned"].map((id) => removableList($(id)));

function clock(seconds) {
  const two = (number) => String(Math.floor(number)).padStart(2, "0");
  const hours = seconds >= 3600 ? `${Math.floor(seconds / 3600)}:` : "";
  return `${hours}${two((seconds / 60) % 60)}:${two(seconds % 60)}`;
}

function scheduleEntry({ id, kind, label, text, next, seconds_left }) {
  const removal = { remove: "schedule", key: id };
  if (kind !== "timer") return { symbol: "clock", title: text, removal };
  const note = fill(next ? words.schedules.left : words.schedules.paused, { time: clock(Math.max(seconds_left, 0)) });
  return { symbol: "timer", title: label || words.schedules.timer, note, removal };
}

export function showSchedules({ schedules, error }) {
  listSchedules(schedules.map(scheduleEntry), error);
}

function automationEntry({ id, text, paused }) {
  const change = paused ? "resume" : "pause";
  const request = { service: "automations", request: { [change]: [id], most: 1 } };
  const action = { label: words.automations[change], request };
  const removal = { remove: "automation", key: id };
  return { symbol: "automation", title: text, note: paused ? words.automations.paused : "", action, removal };
}

export function showAutomations({ automations = [], more, error }) {
  listAutomations(automations.map(automationEntry), error);
  setText($("#automations .more"), more ? fill(words.automations.more, { count: more }) : "");
}

function namingEntries({ id, name, room, aliases, light }) {
  const forget = (more) => ({ remove: "names", key: id, ...more });
  const entries = aliases.map((alias) => ({
    symbol: "tag",
    title: alias,
    note: fill(words.learned.alias, { device: nameOf(id) }),
    removal: forget({ alias }),
  }));
  const title = [name, room, light && words.learned.light].filter(Boolean).join(" · ");
  const note = name ? words.learned.name : fill(words.learned.device, { device: nameOf(id) });
  return title ? [...entries, { symbol: "tag", title, note, removal: forget() }] : entries;
}

export function showLearned(phrases, { devices = [], error }) {
  const entries = phrases.map(({ text, does }) => ({
    symbol: "phrase",
    title: text,
    note: does,
    removal: { remove: "phrase", key: text },
  }));
  listLearned([...entries, ...devices.flatMap(namingEntries)], error);
}
