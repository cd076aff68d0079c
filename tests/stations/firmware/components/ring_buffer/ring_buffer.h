// In place of ESPHome's own, which needs FreeRTOS.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

namespace esphome::ring_buffer {

class RingBuffer {
 public:
  static std::unique_ptr<RingBuffer> create(size_t size) {
    auto buffer = std::make_unique<RingBuffer>();
    buffer->size_ = size;
    return buffer;
  }

  // What does not fit pushes out the oldest.
  size_t write(const void *data, size_t length) {
    bytes.insert(bytes.end(), (const uint8_t *) data, (const uint8_t *) data + length);
    if (bytes.size() > size_)
      bytes.erase(bytes.begin(), bytes.end() - size_);
    return length;
  }

  std::vector<uint8_t> bytes;

 private:
  size_t size_;
};

}  // namespace esphome::ring_buffer
