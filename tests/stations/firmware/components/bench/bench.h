// A microphone, a speaker and a media player for a test, which writes orders to stdin and reads what they did on stdout.
#pragma once

#include <fcntl.h>
#include <unistd.h>

#include <deque>
#include <fstream>
#include <iterator>

#include "esphome/components/media_player/media_player.h"
#include "esphome/components/microphone/microphone.h"
#include "esphome/components/speaker/speaker.h"
#include "esphome/components/voice_assistant/voice_assistant.h"
#include "esphome/core/hal.h"

namespace esphome::bench {

inline void tell(const std::string &line) {
  printf("\n@%s\n", line.c_str());
  fflush(stdout);
}

class Microphone : public microphone::Microphone {
 public:
  Microphone() { audio_stream_info_ = audio::AudioStreamInfo(16, 1, 16000); }
  void start() override {
    state_ = microphone::STATE_RUNNING;
    sent_until_ = millis();
    tell("microphone on");
  }
  void stop() override {
    state_ = microphone::STATE_STOPPED;
    tell("microphone off");
  }
  void capture() {
    for (; is_running() && millis() - sent_until_ >= 32; sent_until_ += 32) {
      std::vector<uint8_t> chunk(1024);
      for (size_t at = 0; at < chunk.size() && !unsent.empty(); at++, unsent.pop_front())
        chunk[at] = unsent.front();
      data_callbacks_.call(chunk);
    }
  }

  std::deque<uint8_t> unsent;

 private:
  uint32_t sent_until_;
};

// It takes sound no faster than it would play it.
class Speaker : public speaker::Speaker {
 public:
  size_t play(const uint8_t *, size_t length) override {
    if (has_buffered_data() && ends_ - millis() > 100)
      return 0;
    ends_ = std::max(ends_, millis()) + length / 32;
    tell("sound " + std::to_string(length));
    return length;
  }
  void start() override {}
  void stop() override {}
  bool has_buffered_data() const override { return ends_ > millis(); }

 private:
  uint32_t ends_{0};
};

// The test fetches each address, and says when it has been played.
class Player : public media_player::MediaPlayer {
 public:
  media_player::MediaPlayerTraits get_traits() override {
    media_player::MediaPlayerTraits traits;
    traits.set_supports_pause(true);
    traits.get_supported_formats().push_back({"flac", 48000, 1, media_player::MediaPlayerFormatPurpose::PURPOSE_ANNOUNCEMENT, 2});
    return traits;
  }
  void show(media_player::MediaPlayerState now) {
    state = now;
    publish_state();
  }

 protected:
  void control(const media_player::MediaPlayerCall &call) override {
    bool announces = call.get_announcement().value_or(false);
    volume = call.get_volume().value_or(volume);
    if (call.get_media_url()) {
      tell((announces ? "play " : "music ") + *call.get_media_url());
      show(announces ? media_player::MEDIA_PLAYER_STATE_ANNOUNCING : media_player::MEDIA_PLAYER_STATE_PLAYING);
    } else if (call.get_command() == media_player::MEDIA_PLAYER_COMMAND_STOP) {
      tell("stopped");
      show(media_player::MEDIA_PLAYER_STATE_IDLE);
    } else if (call.get_command() == media_player::MEDIA_PLAYER_COMMAND_PAUSE) {
      show(media_player::MEDIA_PLAYER_STATE_PAUSED);
    } else if (call.get_command() == media_player::MEDIA_PLAYER_COMMAND_PLAY) {
      show(media_player::MEDIA_PLAYER_STATE_PLAYING);
    } else {
      publish_state();
    }
  }
};

inline void step(voice_assistant::VoiceAssistant *assistant, Microphone *microphone, Player *player) {
  static std::string unread;
  static bool was_running = false;
  char letter;
  fcntl(0, F_SETFL, O_NONBLOCK);
  while (read(0, &letter, 1) == 1) {
    if (letter != '\n') {
      unread += letter;
      continue;
    }
    if (unread == "wake" || unread == "stream") {
      assistant->set_use_wake_word(unread == "stream");
      assistant->request_start(unread == "stream", true);
    } else if (unread == "stop") {
      assistant->request_stop();
    } else if (unread == "played") {
      player->show(media_player::MEDIA_PLAYER_STATE_IDLE);
    } else {
      std::ifstream file(unread, std::ios::binary);
      microphone->unsent.assign(std::istreambuf_iterator<char>(file), {});
    }
    unread.clear();
  }
  microphone->capture();
  if (assistant->is_running() != was_running)
    tell((was_running = !was_running) ? "busy" : "idle");
}

}  // namespace esphome::bench
