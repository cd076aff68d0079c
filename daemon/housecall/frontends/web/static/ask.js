// The box for a sentence, which is carried out or only explained.

import { $, make } from "./dom.js";
import { callRows, facts } from "./facts.js";
import { request } from "./link.js";
import { words } from "./words.js";

const [form, input, answer] = [$("#ask"), $("#sentence"), $("#answer")];
let latest = 0;

form.onsubmit = (event) => {
  event.preventDefault();
  send(event.submitter?.value ?? "say", input.value);
};

async function send(how, text) {
  const own = ++latest;
  const show = (...content) => own === latest && answer.replaceChildren(make("div.answer", {}, ...content));
  if (how === "say") input.value = "";
  show(make("p.soft", { "aria-hidden": true }, words.status.thinking));
  try {
    const result = await request({ [how]: text });
    show(...(how === "say" ? replied(text, result) : explained(result)));
    if (result.asks) setTimeout(show, 1000 * result.answer_within_s, make("p.soft", {}, text), make("p", {}, words.expired));
  } catch (error) {
    input.value ||= text;
    show(make("p.fault", {}, error.message));
  }
}

function replied(text, { reply, citations }) {
  const sources = citations.map(({ name, location }) => make("p.soft", {}, `${name}: ${location}`));
  return [make("p.soft", {}, text), make("p.reply", {}, reply), ...sources];
}

function explained({ reply, calls, explanation }) {
  return [
    make("p.soft", {}, words.ask.nothing_done),
    make("p.reply", {}, reply),
    facts([[words.facts.understood, explanation], [words.facts.calls, callRows(calls)]]),
  ];
}
