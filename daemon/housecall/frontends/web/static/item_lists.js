// Shopping, to-do and other lists. A ticked item keeps its place, so the next one does not slide under the finger.

import { attempt } from "./dialogs.js";
import { $, make, setText, showList } from "./dom.js";
import { fill, words } from "./words.js";

const ask = (request) => attempt({ service: "lists", request });

function itemRow(list, item) {
  const box = make("input", { type: "checkbox" });
  const element = make("li", {}, make("label.tick", {}, box, make("span", {}, item.text)));
  let pending = 0;
  box.onchange = async () => {
    pending++;
    const told = await ask({ list, item: item.text, done: box.checked });
    if (--pending === 0 && !told) box.checked = item.done;
  };
  function update(now) {
    item = now;
    if (!pending) box.checked = item.done;
  }
  return { element, update };
}

function listCard({ name, title }) {
  const rows = make("ul.rows");
  const label = fill(words.lists.add_to, { list: title });
  const field = make("input", { required: "", maxlength: 500, autocomplete: "off", "aria-label": label, placeholder: words.lists.item });
  const clearer = make("button.plain", { onclick: () => ask({ list: name, clear: "ticked" }) }, words.lists.clear_ticked);
  async function onsubmit(event) {
    event.preventDefault();
    const typed = field.value;
    if ((await ask({ list: name, add: typed })) && field.value === typed) field.value = "";
  }
  const form = make("form", { onsubmit }, field, make("button", {}, words.lists.add));
  const element = make("div.card.item-list", {}, make("header", {}, make("h3", {}, title), clearer), rows, form);
  function update({ items }) {
    showList(rows, items, ({ text }) => text, (item) => itemRow(name, item));
    clearer.hidden = !items.some(({ done }) => done);
  }
  return { element, update };
}

export function showItemLists({ lists = [], error }) {
  showList($("#lists .cards"), lists, ({ name }) => name, listCard);
  setText($("#lists .fault"), error ?? "");
}
