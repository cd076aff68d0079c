import { showNotices, showRinging } from "./alerts.js";
import "./ask.js";
import { withdrawQuestion } from "./dialogs.js";
import { $, setText } from "./dom.js";
import { showFaults } from "./health.js";
import { showDevices } from "./home.js";
import { showItemLists } from "./item_lists.js";
import { signIn, start } from "./link.js";
import { showAutomations, showLearned, showSchedules } from "./lists.js";
import { showNames } from "./naming.js";
import { showStations } from "./stations.js";
import { showStatus } from "./status.js";
import { showRooms } from "./talk.js";
import { showTurns } from "./turns.js";
import { words } from "./words.js";

const known = {};

function showChanges(changes) {
  Object.assign(known, changes);
  if (!words.lang.startsWith(known.status.language)) return location.reload(); // the settings have changed
  if (changes.status) showStatus(changes.status);
  if (changes.devices) showDevices(changes.devices, known.status.area);
  if (changes.stations) showStations(changes.stations);
  if (changes.devices) showRooms([...$("#room-names").options].map(({ value }) => value), known.status.area);
  if (changes.turns) showTurns(changes.turns);
  if (changes.schedules) showSchedules(changes.schedules);
  if (changes.lists) showItemLists(changes.lists);
  if (changes.automations) showAutomations(changes.automations);
  if (changes.ringing) showRinging(changes.ringing);
  if (changes.notices) showNotices(changes.notices);
  if (changes.faults) showFaults(changes.faults);
  if (changes.names) showNames(changes.names);
  if (changes.names || changes.phrases) showLearned(known.phrases, known.names);
}

function showLink(state, hadToken) {
  document.body.dataset.link = state;
  setText($("#link"), words.link[state] ?? "");
  setText($("#token-fault"), state === "locked" && hadToken ? words.token.wrong : "");
  $("#sign-in").hidden = state !== "locked";
  if (state === "live" || state === "locked") $("#panes").hidden = state === "locked";
  if (state !== "live") {
    $("#listener").hidden = true;
    showFaults(null);
    showRinging([]);
    withdrawQuestion(); // the daemon forgets it with the connection
  }
  if (state === "locked") $("#token").select();
}

$("#sign-in").onsubmit = (event) => {
  event.preventDefault();
  signIn($("#token").value);
};

start(showChanges, showLink);
