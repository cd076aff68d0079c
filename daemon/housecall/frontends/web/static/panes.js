// On a phone, one pane shows at a time.

import { $ } from "./dom.js";

const tabs = [...$(".tabs").children];
for (const tab of tabs) tab.onclick = () => showPane(tab.value);

export function showPane(name, heading) {
  document.body.dataset.pane = name;
  for (const tab of tabs) tab.setAttribute("aria-current", tab.value === name);
  heading?.focus({ preventScroll: true });
  scrollTo(0, heading ? scrollY + heading.getBoundingClientRect().top - $("#alerts").offsetHeight : 0);
}
