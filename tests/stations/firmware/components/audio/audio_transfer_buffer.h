// In place of ESPHome's own, which needs an ESP32.
#pragma once

#include <algorithm>

#include "esphome/components/ring_buffer/ring_buffer.h"

namespace esphome::audio {

class RingBufferAudioSource {
 public:
  static std::unique_ptr<RingBufferAudioSource> create(std::shared_ptr<ring_buffer::RingBuffer> ring, size_t most, size_t) {
    auto source = std::make_unique<RingBufferAudioSource>();
    source->ring_ = ring;
    source->most_ = most;
    return source;
  }

  size_t fill(int, bool) { return available(); }
  size_t available() const { return std::min(most_, ring_->bytes.size()); }
  const uint8_t *data() const { return ring_->bytes.data(); }
  void consume(size_t count) { ring_->bytes.erase(ring_->bytes.begin(), ring_->bytes.begin() + count); }
  void clear_buffered_data() { ring_->bytes.clear(); }

 private:
  std::shared_ptr<ring_buffer::RingBuffer> ring_;
  size_t most_;
};

}  // namespace esphome::audio
