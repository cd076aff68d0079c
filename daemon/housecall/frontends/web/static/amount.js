// A slider, or a box for a number that has no limits.

import { make, setText } from "./dom.js";
import { words } from "./words.js";

const SETTLE_MS = 400; // an arrow key held down is one change, not fifty
const LEAST_DRAG_PX = 8;
const AT_REST_MS = 150; // a touch that comes sooner after a scroll is there to stop it
let scrolledAt = -Infinity;

addEventListener("scroll", ({ timeStamp }) => (scrolledAt = timeStamp));

export function amount(control, label, work) {
  const { type, min, max, step, unit } = control;
  const input = make("input", { type, min, max, step, "aria-label": label });
  const shown = make("span.soft", { "aria-hidden": true });
  const isMeant = type === "range" ? watchFinger(input, putBack) : () => true;
  let isHeld = false;
  let settling, reported;

  function tell(value) {
    setText(shown, type === "number" ? unit : value == null ? "–" : `${value}${unit}`);
    input.setAttribute("aria-valuetext", value == null ? words.controls.unknown : `${value}${unit}`);
  }

  function putBack() {
    clearTimeout(settling);
    isHeld = settling = false;
    input.value = reported ?? (type === "range" ? min : "");
    tell(reported == null ? null : step >= 1 ? Math.round(reported) : reported);
  }

  function send() {
    isHeld = settling = false;
    if (!isMeant()) putBack();
    else if (input.value && input.reportValidity()) work(control.call, { [control.argument]: input.valueAsNumber });
  }

  input.oninput = () => {
    isHeld = true;
    tell(input.value);
  };
  input.onblur = input.onpointerup = () => setTimeout(() => (isHeld &&= Boolean(settling)));
  input.onchange = () => {
    clearTimeout(settling);
    settling = setTimeout(send, SETTLE_MS);
  };

  function show({ state }) {
    reported = state[control.label];
    if (!isHeld) putBack();
  }
  return { element: make("label.setting", { "data-trait": control.label }, label, shown, input), show };
}

/**
 * A browser moves a slider as soon as a finger lands on it, before it knows that the finger is scrolling.
 * Gives a function that tells whether the latest change was meant: by a touch, only a tap or a sideways drag is.
 */
function watchFinger(input, onScroll) {
  let landed = null; // where a touch began, until it shows itself to be meant
  input.onpointerdown = (event) => (landed = event.pointerType === "mouse" ? null : event);
  const moved = (event, axis) => Math.abs(event[axis] - landed[axis]);
  input.onpointermove = (event) => {
    if (landed && moved(event, "screenX") > Math.max(LEAST_DRAG_PX, 2 * moved(event, "screenY"))) landed = null;
  };
  input.addEventListener("pointerup", (event) => {
    if (landed?.timeStamp > scrolledAt + AT_REST_MS && moved(event, "screenY") < LEAST_DRAG_PX) landed = null;
  });
  input.onkeydown = () => (landed = null);
  input.onpointercancel = (event) => {
    landed = event;
    onScroll();
  };
  return () => {
    const isMeant = !landed;
    landed = null; // a screen reader changes it with no key and no pointer
    return isMeant;
  };
}
