// Runs on the browser's audio thread, and hands on what the microphone hears as 16-bit samples.

const BATCH = 2048;

registerProcessor(
  "capture",
  class extends AudioWorkletProcessor {
    #batch = new Int16Array(BATCH);
    #filled = 0;

    process([[samples = []] = []]) {
      for (const sample of samples) {
        this.#batch[this.#filled++] = Math.max(-1, Math.min(1, sample)) * 32767;
        if (this.#filled === BATCH) {
          this.port.postMessage(this.#batch.slice().buffer);
          this.#filled = 0;
        }
      }
      return true;
    }
  },
);
