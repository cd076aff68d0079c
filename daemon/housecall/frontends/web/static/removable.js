// A list whose rows can be removed. A removed row keeps its place for a while, with an undo: so the next row
// does not slide under the finger.

import { askYesOrNo, attempt } from "./dialogs.js";
import { make, setText, showSection } from "./dom.js";
import { icon } from "./icons.js";
import { fill, words } from "./words.js";

const UNDO_WITHIN_MS = 60_000;

/**
 * Gives `show(entries, fault)`. An entry has a `symbol`, a `title`, a `note` and a `removal`, which is a request
 * that is answered with `{undo}`, the request that takes it back, or with a `{question}` to be put first.
 * It may have an `action`, with the `label` of a button and the `request` that this sends.
 */
export function removableList(section) {
  const going = new Map(); // by key: the entry, where it stood, and once it has gone, its undo
  let listed = [];
  let shown = [];
  let fault;
  const keyOf = ({ removal }) => JSON.stringify(removal);

  function draw() {
    const before = shown.map(keyOf);
    shown = listed.filter((entry) => !going.has(keyOf(entry)));
    before.forEach((key, place) => going.has(key) && shown.splice(place, 0, going.get(key)));
    showSection(section, shown, keyOf, row, fault);
  }

  async function remove(entry) {
    const key = keyOf(entry);
    if (going.has(key)) return;
    const held = { ...entry };
    going.set(key, held);
    let told = await attempt(entry.removal);
    if (told?.question && (await askYesOrNo(told.question))) told = await attempt({ ...entry.removal, yes: true });
    held.undo = told?.undo;
    if (held.undo) setTimeout(release, UNDO_WITHIN_MS, held);
    else going.delete(key);
    draw();
  }

  async function undo(held) {
    if (held.isUndoing) return;
    held.isUndoing = true;
    if (await attempt(held.undo)) release(held);
    held.isUndoing = false;
  }

  function release(held) {
    if (going.get(keyOf(held)) === held) going.delete(keyOf(held));
    draw();
  }

  function row(entry) {
    const [text, note] = [make("span"), make("span.soft")];
    const remover = make("button.round.quiet.remover", { onclick: () => remove(entry) }, icon("remove"));
    const undoer = make("button.small", { onclick: () => undo(entry) }, words.undo);
    const actor = entry.action ? [make("button.small", { onclick: () => attempt(entry.action.request) })] : [];
    const element = make("li.entry", {}, icon(entry.symbol), make("span.text", {}, text, note), ...actor, undoer, remover);
    function update(now) {
      entry = now;
      const isRemoved = Boolean(entry.undo);
      const hadFocus = element.contains(document.activeElement);
      if (isRemoved !== !undoer.hidden) element.style.minHeight = isRemoved ? `${element.offsetHeight}px` : "";
      setText(text, isRemoved ? fill(words.removed, { what: entry.title }) : entry.title);
      setText(note, isRemoved ? "" : (entry.note ?? ""));
      remover.title = remover.ariaLabel = fill(words.remove, { what: entry.title });
      undoer.ariaLabel = fill(words.undo_removal, { what: entry.title });
      for (const button of actor) {
        setText(button, entry.action.label);
        button.ariaLabel = fill(words.controls.of_device, { control: entry.action.label, device: entry.title });
        button.hidden = isRemoved;
      }
      undoer.hidden = !isRemoved;
      element.classList.toggle("removed", isRemoved);
      if (hadFocus) (isRemoved ? undoer : remover).focus({ preventScroll: true });
    }
    return { element, update };
  }

  return (entries, error) => {
    [listed, fault] = [entries, error];
    // What has been set again since it was removed is no longer to be shown as removed.
    for (const entry of entries) if (going.get(keyOf(entry))?.undo) going.delete(keyOf(entry));
    draw();
  };
}
