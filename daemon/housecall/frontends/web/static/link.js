// The one connection to the daemon. A request is never sent again by itself: it may already have been carried out.

import { words } from "./words.js";

const STATE_BY_CODE = { 4001: "locked", 4002: "crowded" };
const LONGEST_PAUSE_MS = 4000;
const LONGEST_SILENCE_MS = 10_000; // the daemon sends something every two seconds
const waiting = new Map();
let socket, retry, silence, listeners, token, talkListener;
let clock; // the daemon's, by which it tells that a request was held up
let isLive = false;
let lastId = 0;
let failures = 0;

/** `onState` is told "live", "lost", "crowded" or "locked", and whether a token was tried. */
export function start(onChanges, onState) {
  listeners = { onChanges, onState };
  token = stored()?.getItem("token");
  document.addEventListener("visibilitychange", tellVisibility);
  addEventListener("hashchange", () => takeTokenFromAddress() && connect());
  takeTokenFromAddress();
  connect();
}

export function signIn(given) {
  token = tokenIn(given) ?? given;
  connect();
}

export function request(fields) {
  return new Promise((resolve, reject) => {
    if (!isLive) return reject(new Error(words.link.not_sent));
    waiting.set(++lastId, { resolve, reject });
    socket.send(JSON.stringify({ ...fields, id: lastId, clock }));
  });
}

/** For talking, which has no answers: an object, or the bytes of some sound. False if it was not sent. */
export function send(message) {
  if (isLive) socket.send(message instanceof ArrayBuffer ? message : JSON.stringify({ ...message, clock }));
  return isLive;
}

export function onTalk(listener) {
  talkListener = listener;
}

// What follows the # is never sent to a server, so no log or proxy sees it.
function takeTokenFromAddress() {
  const given = tokenIn(location.hash);
  if (!given) return false;
  history.replaceState(null, "", location.pathname);
  token = given;
  return true;
}

function tokenIn(link) {
  const given = link.match(/#token=(.+)/)?.[1];
  // Unlike decodeURIComponent, this lets a stray % be.
  return given && new URLSearchParams(`t=${given.replaceAll("+", "%2B").replaceAll("&", "%26")}`).get("t");
}

// Not a cookie, which every other server on this host would be sent too.
function stored() {
  try {
    return localStorage;
  } catch {
    return null; // the browser blocks site data
  }
}

function connect() {
  clearTimeout(retry);
  hangUp();
  const own = (socket = new WebSocket(new URL("live", location.href).href.replace(/^http/, "ws")));
  watchForSilence();
  own.binaryType = "arraybuffer";
  own.onopen = () => own.send(JSON.stringify({ token }));
  own.onmessage = ({ data }) => {
    watchForSilence();
    const message = data instanceof ArrayBuffer ? { talk: data } : JSON.parse(data);
    if (message.talk) return talkListener(message.talk);
    if (!message.changes) return settle(message);
    clock = message.clock;
    if (!isLive) {
      isLive = true;
      failures = 0;
      if (token) stored()?.setItem("token", token);
      listeners.onState("live");
      tellVisibility();
    }
    listeners.onChanges(message.changes);
  };
  own.onclose = ({ code }) => lose(STATE_BY_CODE[code] ?? "lost");
}

function lose(state) {
  hangUp();
  listeners.onState(state, Boolean(token));
  if (state !== "locked") retry = setTimeout(connect, Math.min(250 * 2 ** failures++, LONGEST_PAUSE_MS));
}

function hangUp() {
  clearTimeout(silence);
  isLive = false;
  if (socket) socket.onclose = socket.onmessage = null;
  socket?.close();
  socket = null;
  for (const id of waiting.keys()) settle({ id, error: words.link.cut_off });
}

// A frozen daemon, or a network that has gone, leaves the socket open. A hidden page is sent nothing.
function watchForSilence() {
  clearTimeout(silence);
  if (socket && !document.hidden) silence = setTimeout(lose, LONGEST_SILENCE_MS, "lost");
}

function settle({ id, result, error }) {
  if (error === undefined) waiting.get(id)?.resolve(result);
  else waiting.get(id)?.reject(new Error(error));
  waiting.delete(id);
}

function tellVisibility() {
  watchForSilence();
  if (isLive) socket.send(JSON.stringify({ hidden: document.hidden }));
}
