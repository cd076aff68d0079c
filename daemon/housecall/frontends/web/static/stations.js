// The places to talk from, each with its state.

import { attempt } from "./dialogs.js";
import { $, make, setText, showList } from "./dom.js";
import { icon } from "./icons.js";
import { fill, words } from "./words.js";

export function showStations(stations) {
  showList($("#stations .rows"), stations, ({ name }) => name, row);
  $("#stations").hidden = stations.every(({ kind }) => kind === "local");
}

function row({ name, kind }) {
  const title = kind === "local" ? words.stations.local : name;
  const ask = (request) => attempt({ service: "stations", request });
  const [state, fault] = [make("span.soft"), make("span.fault")];
  const test = make("button.small", { onclick: () => ask({ test: name }), "aria-label": fill(words.stations.test_of, { name: title }) }, words.stations.test);
  const mute = make("button.round", { "aria-label": fill(words.stations.mute, { name: title }) });
  const update = (station) => {
    const notes = [station.room !== title && station.room, fill(words.stations.volume, station), station.muted && words.status.muted, station.quiet && words.stations.quiet];
    setText(state, notes.filter(Boolean).join(" · "));
    setText(fault, station.fault ?? "");
    mute.replaceChildren(icon(station.muted ? "muted" : "microphone"));
    mute.setAttribute("aria-pressed", station.muted);
    mute.onclick = () => ask({ mute: name, muted: !station.muted });
  };
  return { element: make("li.entry", {}, make("span.text", {}, title, state, fault), test, mute), update };
}
