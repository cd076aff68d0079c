// From a missed turn: one click opens this with the likeliest choices, and a second saves one.

import { make, setText, showList } from "./dom.js";
import { request } from "./link.js";
import { cancelButton, openDialog, showRefusal, toast } from "./dialogs.js";
import { fill, words } from "./words.js";

export function teach(kind, { heard, area }) {
  const said = words.teach[kind];
  const name = kind === "alias" && make("input", { maxlength: 60, required: "", autocomplete: "off" });
  const search = make("input", { type: "search", maxlength: 500, placeholder: said.search, oninput: offer });
  const choices = make("div.choices");
  const remark = make("p.soft.remark", { role: "status" });
  const fault = make("p.fault", { role: "alert" });
  const dialog = openDialog(
    said.open,
    make("p.soft", {}, fill(said.help, { heard })),
    name && make("label", {}, said.name, name),
    make("label", {}, said.choose, search),
    remark,
    fault,
    choices,
    make("div.buttons", {}, cancelButton()),
  );
  dialog.querySelector("h2").focus(); // a phone's keyboard would cover the choices
  let latest = 0;
  let isSaving = false;
  offer();

  async function offer() {
    const own = ++latest;
    try {
      const offered = await request({ offer: kind, heard, area, search: search.value });
      if (own !== latest) return;
      if (name && own === 1) name.value ||= offered.name;
      showList(choices, offered.choices, (choice) => choice.key, button);
      setText(remark, offered.remark ?? "");
      setText(fault, offered.choices.length ? "" : words.home.no_match);
    } catch (error) {
      showRefusal(fault, error.message);
    }
  }

  function button({ key, label, note }) {
    return { element: make("button", { onclick: () => save(key) }, label, " ", note && make("span.soft", {}, note)) };
  }

  async function save(key) {
    if (isSaving || (name && !name.reportValidity())) return;
    isSaving = true;
    try {
      const { reply } = await request({ learn: kind, heard, area, key, name: name ? name.value : null });
      dialog.close();
      toast(reply);
    } catch (error) {
      showRefusal(fault, error.message);
    }
    isSaving = false;
  }
}
