// Rooms and their devices. A closed room has no rows, so that a large home stays light.

import { deviceRow } from "./device.js";
import { $, make, setText, showList } from "./dom.js";
import { words } from "./words.js";

const MOST_SHOWN_AT_FIRST = 80;
const devices = new Map();
const openedByHand = new Map();
const inOrder = new Intl.Collator(words.lang, { numeric: true }).compare;
const filter = $("#filter");
let here;

filter.oninput = () => {
  openedByHand.clear();
  draw();
};

export function showDevices({ whole, changed, gone }, area) {
  here = area?.toLowerCase();
  if (whole) devices.clear();
  for (const id of gone) devices.delete(id);
  for (const device of changed) {
    devices.set(device.id, { ...device, names: [device.name, device.room, ...device.aliases].join(" ").toLowerCase() });
  }
  draw();
  const rooms = [...new Set([...devices.values()].map((device) => device.room))].filter(Boolean).sort(inOrder);
  showList($("#room-names"), rooms, String, (room) => ({ element: make("option", { value: room }) }));
}

export const nameOf = (id) => devices.get(id)?.name ?? id;

function draw() {
  const wanted = filter.value.toLowerCase().split(/\s+/);
  const matching = [...devices.values()].filter((device) => wanted.every((word) => device.names.includes(word)));
  const rooms = new Map();
  for (const device of matching) {
    const name = device.room ?? "";
    if (!rooms.has(name)) rooms.set(name, { name, isHere: name.toLowerCase() === here, devices: [] });
    rooms.get(name).devices.push(device);
  }
  for (const room of rooms.values()) room.isOpen = room.isHere || matching.length <= MOST_SHOWN_AT_FIRST;
  const sorted = [...rooms.values()].sort((a, b) => b.isHere - a.isHere || !a.name - !b.name || inOrder(a.name, b.name));
  markSecondColumn(sorted);
  showList($("#rooms"), sorted, (room) => `${room.isHere} ${room.name}`, roomCard);
  $("#no-devices").hidden = matching.length > 0;
  setText($("#no-devices"), devices.size ? words.home.no_match : words.home.none);
}

// Left to balance the columns itself, a browser moves rooms across whenever something is opened.
function markSecondColumn(rooms) {
  const height = (room) => 1.2 + (room.isOpen ? room.devices.length : 0);
  let untilHalf = rooms.reduce((sum, room) => sum + height(room), 0) / 2;
  const first = rooms.slice(1).find((room, index) => (untilHalf -= height(rooms[index])) < height(room) / 2);
  if (first) first.startsColumn = true;
}

function roomCard({ name, isHere }) {
  const count = make("span.soft");
  const rows = make("ul");
  const title = make("h3", {}, name || words.home.no_room);
  const summary = make("summary", {}, title, isHere && make("span.badge", {}, words.home.here), count);
  const element = make("details.card.room", {}, summary, rows);
  summary.onclick = (event) => {
    event.preventDefault();
    openedByHand.set(name, !element.open);
    draw();
  };
  const lightsFirst = (a, b) => (b.kind === "light") - (a.kind === "light") || inOrder(a.name, b.name);
  function update(room) {
    element.open = openedByHand.get(name) ?? room.isOpen;
    element.classList.toggle("starts-column", Boolean(room.startsColumn));
    setText(count, String(room.devices.length));
    showList(rows, element.open ? room.devices.sort(lightsFirst) : [], (device) => device.id, deviceRow);
  }
  return { element, update };
}
