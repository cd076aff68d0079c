// Hold the button and talk. The microphone is open only while it is held.

import { $, make, setText, showList } from "./dom.js";
import { icon } from "./icons.js";
import { onTalk, send } from "./link.js";
import { words } from "./words.js";

const TAIL_MS = 250; // people let go during their last word
const LONGEST_MS = 25_000;
const [button, label, room, answer] = [$("#talk"), $("#talk span"), $("#talk-room"), $("#answer")];
let audio, hold, heard, reply;
let playing = Promise.resolve();
let sources = [];

button.prepend(icon("microphone"));
button.onpointerdown = (event) => {
  button.setPointerCapture(event.pointerId);
  press();
};
button.onkeydown = (event) => [" ", "Enter"].includes(event.key) && press();
button.onpointerup = button.onpointercancel = button.onkeyup = button.onblur = release;
button.oncontextmenu = (event) => event.preventDefault();

const show = (...content) => answer.replaceChildren(make("div.answer", {}, ...content));
const fault = (text) => show(make("p.fault", {}, text));

export function showRooms(rooms, area) {
  const chosen = room.value || area;
  const all = [...new Set([area, ...rooms].filter(Boolean))];
  showList(room, all, String, (name) => ({ element: make("option", { value: name }, name) }));
  room.value = all.includes(chosen) ? chosen : all[0];
  room.parentElement.hidden = all.length < 2;
}

async function press() {
  if (hold) return;
  if (!navigator.mediaDevices) return fault(words.talk.needs_https);
  const own = (hold = { close: () => {} });
  hush();
  try {
    audio ??= open();
    const [context, stream] = await Promise.all([audio, navigator.mediaDevices.getUserMedia({ audio: true })]);
    const stop = () => stream.getTracks().forEach((track) => track.stop());
    if (hold !== own) {
      stop(); // it was let go, as for the browser's own question
      return show(make("p.soft", {}, words.talk.hold_it));
    }
    own.close = stop;
    context.resume();
    if (!send({ talk: { press: room.value, rate: context.sampleRate } })) throw new Error(words.link.not_sent);
    own.close = capture(context, stream, stop);
  } catch (error) {
    release();
    fault(words.talk.faults[error.name] ?? error.message);
  }
}

async function open() {
  const context = new AudioContext();
  await context.audioWorklet.addModule("static/capture.js");
  return context;
}

function capture(context, stream, stop) {
  const source = context.createMediaStreamSource(stream);
  const node = new AudioWorkletNode(context, "capture", { numberOfOutputs: 0, channelCount: 1, channelCountMode: "explicit" });
  const limit = setTimeout(release, LONGEST_MS);
  node.port.onmessage = ({ data }) => send(data);
  source.connect(node);
  heard = reply = "";
  showHeld(true);
  show(make("p.soft", {}, words.status.listening));
  return () => {
    clearTimeout(limit);
    node.port.onmessage = null;
    source.disconnect();
    stop();
    send({ talk: { release: true } });
    if (!hold && !reply && !answer.querySelector(".fault")) show(make("p.soft", {}, words.status.thinking));
  };
}

function release() {
  if (hold) setTimeout(hold.close, TAIL_MS);
  hold = null;
  showHeld(false);
}

function showHeld(isHeld) {
  button.setAttribute("aria-pressed", isHeld);
  setText(label, isHeld ? words.talk.release : words.talk.hold);
}

function hush() {
  for (const source of sources.splice(0)) source.stop();
}

async function play(file) {
  const context = await audio;
  const source = new AudioBufferSourceNode(context, { buffer: await context.decodeAudioData(file) });
  source.connect(context.destination);
  source.onended = () => (sources = sources.filter((one) => one !== source));
  sources.push(source);
  source.start();
}

onTalk((message) => {
  if (message instanceof ArrayBuffer) return void (playing = playing.then(() => play(message)).catch(() => {}));
  if (message.error) return fault(message.error);
  if (message.hush) return hush();
  if (hold) return; // that was of the turn before
  heard = message.heard ?? heard;
  reply = message.reply ?? reply;
  if (message.ended && !heard && !reply) return show(make("p.soft", {}, words.talk.nothing));
  if (!message.ended) show(make("p.soft", {}, heard), make("p.reply", {}, reply));
});
