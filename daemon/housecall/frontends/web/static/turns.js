import { $, make, setText, showSection } from "./dom.js";
import { callRows, duration, facts, pairs, stageBar, stageLegend } from "./facts.js";
import { icon } from "./icons.js";
import { teach } from "./teach.js";
import { fill, words } from "./words.js";

const SHOWN_AT_FIRST = 5;
const FAILURES = ["no_answer", "different", "not_found", "offline", "not_sent", "in_doubt"];
const section = $("#turns");
const more = section.querySelector(".more");
let latest = [];
let showsAll = false;

more.onclick = () => {
  showsAll = !showsAll;
  showTurns(latest);
};

export function showTurns(listed) {
  latest = listed;
  const turns = Array.isArray(listed) ? listed : [];
  const keyOf = (turn) => `${turn.id} ${turn.at}`;
  const inUse = new Set([...section.querySelectorAll("li:focus-within, li:has([open])")].map((row) => row.dataset.key));
  const shown = turns.filter((turn, index) => showsAll || index < SHOWN_AT_FIRST || inUse.has(keyOf(turn)));
  showSection(section, shown, keyOf, (turn) => ({ element: row(turn, keyOf(turn)) }), listed.error);
  more.hidden = turns.length <= SHOWN_AT_FIRST;
  setText(more, showsAll ? words.turns.fewer : fill(words.turns.all, { count: turns.length }));
}

function row(turn, key) {
  const failed = turn.answers.some(({ outcome }) => FAILURES.includes(outcome));
  const route = failed ? "failed" : (turn.origin ?? (turn.missed ? "missed" : turn.route));
  const source = turn.spoken ? "spoken" : "typed";
  const marks = [
    stageBar(turn.stage_ms),
    make("span.total", {}, duration(turn.stage_ms.total ?? 0)),
    make("span", { role: "img", "aria-label": words.turns[source], title: words.turns[source] }, icon(source)),
    words.routes[route] && make("span.badge", { "data-route": route }, words.routes[route]),
  ];
  const summary = make(
    "summary",
    {},
    make("span.heard", {}, turn.heard || words.turns.silence),
    make("time.soft", { datetime: turn.at }, when(new Date(turn.at))),
    make("span.said", {}, turn.reply),
    make("span.marks", {}, marks),
  );
  const lessons = ["alias", "phrase"].map((kind) =>
    make("button.small", { onclick: () => teach(kind, turn) }, words.teach[kind].open),
  );
  const mend = turn.missed && !turn.origin && turn.heard.trim() && make("div.buttons", {}, lessons);
  return make("li.turn", { "data-key": key }, make("details", {}, summary, particulars(turn)), mend);
}

function particulars(turn) {
  const answered = ({ device, outcome, state }) =>
    make("span", {}, `${device}: ${words.outcomes[outcome] ?? outcome} `, make("code", {}, pairs(state ?? {})));
  return facts([
    [words.facts.rivals, turn.rivals],
    [words.facts.understood, turn.explanation],
    [words.facts.calls, callRows(turn.calls)],
    [words.facts.messages, turn.published.map(({ topic, payload }) => make("code", {}, `${topic} ${payload}`))],
    [words.facts.answers, turn.answers.map(answered)],
    [words.facts.time, [stageLegend(turn.stage_ms)]],
    [words.facts.room, turn.area ? [turn.area] : []],
  ]);
}

function when(date) {
  const day = date.toDateString() === new Date().toDateString() ? {} : { month: "short", day: "numeric" };
  return date.toLocaleString(words.lang, { ...day, hour: "numeric", minute: "2-digit" });
}
