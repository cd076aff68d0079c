// The second half of a double tap must not work whatever the first half has brought under the finger.

const DOUBLE_TAP_MS = 500;
const controlAt = (element) => element?.closest("button, summary, label, input");
let last;

/** Whether the latest tap or click was in the upper half of the window. */
export const wasTappedHigh = () => Boolean(last) && last.y < innerHeight / 2;

function watch(event) {
  if (!event.detail) return; // a key made it
  const control = controlAt(event.target);
  const isSoon = last && event.timeStamp - last.at < DOUBLE_TAP_MS;
  if (isSoon && control !== last.control && control === controlAt(document.elementFromPoint(last.x, last.y))) {
    event.preventDefault();
    event.stopPropagation();
    last.at = event.timeStamp;
  } else {
    last = { control, at: event.timeStamp, x: event.clientX, y: event.clientY };
  }
}

addEventListener("click", watch, { capture: true });
