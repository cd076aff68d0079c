const circle = (x, y, r) => `M${x - r} ${y}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0`;
const PADLOCK = "M7 11h10a2 2 0 0 1 2 2v5a2 2 0 0 1-2 2H7a2 2 0 0 1-2-2v-5a2 2 0 0 1 2-2zM12 14.5v2";
const MICROPHONE = "M9 6a3 3 0 0 1 6 0v5a3 3 0 0 1-6 0zM5.5 11a6.5 6.5 0 0 0 13 0M12 17.5V21";
const HOUSE = "M4 20v-9.5L12 4l8 6.5V20";

const PATHS = {
  light: "M9 16c0-2.5-3-3.5-3-7a6 6 0 0 1 12 0c0 3.5-3 4.5-3 7zM10 20h4",
  switch: "M9 3v5M15 3v5M6 8h12v3a6 6 0 0 1-12 0zM12 17v4",
  fan: "M3 9h10a2.5 2.5 0 1 0-2.4-3.2M3 13h15a3 3 0 1 1-2.8 4M3 17h7",
  cover: "M3 4h18M5 4v16h3c0-6 3.5-8 3.5-16M19 4v16h-3c0-6-3.5-8-3.5-16",
  garage: `${HOUSE}M8 20v-8h8v8M8 16h8`,
  valve: "M12 3.5c3 4 6 7 6 11a6 6 0 0 1-12 0c0-4 3-7 6-11z",
  lock: `${PADLOCK}M8 11V8a4 4 0 0 1 8 0v3`,
  unlock: `${PADLOCK}M8 11V7a4 4 0 0 1 7.7-1.5`,
  climate: "M10 13.5V5a2 2 0 0 1 4 0v8.5a4 4 0 1 1-4 0zM12 17v.01",
  vacuum: `${circle(12, 12, 8.5)}${circle(12, 9.5, 2)}M8.5 16h7`,
  scene: "M11 4l2 6 6 2-6 2-2 6-2-6-6-2 6-2zM19 3v4M17 5h4",
  button: `${circle(12, 12, 8.5)}${circle(12, 12, 3.5)}`,
  number: `M4 8h3M11 8h9M4 16h9M17 16h3${circle(9, 8, 2)}${circle(15, 16, 2)}`,
  select: "M9 7h11M9 12h11M9 17h11M4.5 7h.01M4.5 12h.01M4.5 17h.01",
  sensor: "M5 18a9 9 0 1 1 14 0M12 13l3.5-4",
  binary_sensor: `${circle(12, 12, 1.5)}M7.5 7.5a6.4 6.4 0 0 0 0 9M16.5 7.5a6.4 6.4 0 0 1 0 9`,
  window: "M5 4h14v16H5zM12 4v16M5 12h14",
  mount: "M5 7h8a2 2 0 0 1 2 2v6a2 2 0 0 1-2 2H5a2 2 0 0 1-2-2V9a2 2 0 0 1 2-2zM15 11l6-3v8l-6-3",
  screen: "M5 5h14a2 2 0 0 1 2 2v7a2 2 0 0 1-2 2H5a2 2 0 0 1-2-2V7a2 2 0 0 1 2-2zM8 20h8M12 16v4",
  player: `M9 17V6l10-2v11${circle(6.5, 17, 2.5)}${circle(16.5, 15, 2.5)}`,
  open: "M6 15l6-6 6 6",
  close: "M6 9l6 6 6-6",
  left: "M15 6l-6 6 6 6",
  right: "M9 6l6 6-6 6",
  stop: "M7.5 7.5h9v9h-9z",
  start: "M8 6v12l10-6z",
  pause: "M9 6v12M15 6v12",
  previous: "M7 6v12M18 6v12l-8-6z",
  next: "M17 6v12M6 6v12l8-6z",
  dock: `${HOUSE}z`,
  remove: "M7 7l10 10M17 7L7 17",
  microphone: MICROPHONE,
  muted: `${MICROPHONE}M4 4l16 16`,
  typed: "M5 6h14a2 2 0 0 1 2 2v8a2 2 0 0 1-2 2H5a2 2 0 0 1-2-2V8a2 2 0 0 1 2-2zM8 14.5h8M8 10h.01M12 10h.01M16 10h.01",
  timer: `${circle(12, 13.5, 7.5)}M12 10v3.5M10 3h4`,
  clock: `${circle(12, 12, 8.5)}M12 7.5V12l3 2`,
  automation: "M13 3L5.5 13.5H11L10 21l8.5-11H13z",
  phrase: "M6 5h12a2 2 0 0 1 2 2v7a2 2 0 0 1-2 2h-6l-4 4v-4H6a2 2 0 0 1-2-2V7a2 2 0 0 1 2-2z",
  tag: "M4 4h8l8.5 8.5-8 8L4 12zM8.5 8.5h.01",
  warning: "M12 4l9 16H3zM12 10.5V14M12 17h.01",
};
Object.assign(PATHS, { temperature: PATHS.climate, spoken: MICROPHONE });

export const hasIcon = (name) => Object.hasOwn(PATHS, name);

export function icon(name) {
  const [svg, path] = ["svg", "path"].map((tag) => document.createElementNS("http://www.w3.org/2000/svg", tag));
  svg.setAttribute("viewBox", "0 0 24 24");
  svg.setAttribute("aria-hidden", "true");
  path.setAttribute("d", PATHS[name]);
  svg.append(path);
  return svg;
}
