// The particulars of a turn, or of a dry run.

import { make } from "./dom.js";
import { words } from "./words.js";

/** Each group is a title and its lines. */
export function facts(groups) {
  const filled = groups.filter(([, lines]) => lines.length);
  const rows = filled.flatMap(([title, lines]) => [make("dt", {}, title), ...lines.map((line) => make("dd", {}, line))]);
  return make("dl.facts", {}, rows);
}

export const pairs = (object) =>
  Object.entries(object).map(([name, value]) => `${name}=${JSON.stringify(value)}`).join(", ");

export const callRows = (calls) => calls.map((call) => make("code", {}, `${call.name}(${pairs(call.arguments)})`));

export function duration(ms) {
  return ms >= 1000 ? `${(ms / 1000).toFixed(1)} s` : `${ms.toFixed(ms < 10 ? 1 : 0)} ms`;
}

const taken = ({ total, ...stages }) => Object.entries(stages).filter(([, ms]) => ms >= 0.05);
const spelled = ([stage, ms]) => `${words.stages[stage] ?? stage} ${duration(ms)}`;

export function stageBar(stages) {
  const parts = taken(stages).map(([stage, ms]) => {
    const part = make("i", { "data-stage": stage, title: spelled([stage, ms]) });
    part.style.flexGrow = 100 * ms;
    return part;
  });
  return make("span.bar", { "aria-hidden": true }, parts);
}

export function stageLegend(stages) {
  return make("span.legend", {}, taken(stages).map((each) => make("span", { "data-stage": each[0] }, spelled(each))));
}
