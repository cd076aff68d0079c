# ESPHome's own voice_assistant and API, built for this machine. PORT and OUTPUT (player or speaker) are read as it starts.
esphome:
  name: bench
  friendly_name: Bench
  on_boot:
    priority: 900
    then:
      - lambda: |-
          api::global_api_server->set_port(atoi(getenv("PORT")));
          if (std::string(getenv("OUTPUT")) == "speaker") id(assistant).set_speaker(id(bare_speaker));
          else id(assistant).set_media_player(id(player));
          id(player).state = media_player::MEDIA_PLAYER_STATE_IDLE;
  on_loop:
    - lambda: bench::step(id(assistant), id(mic), id(player));

host:
mdns:
  disabled: true
api:
  reboot_timeout: 0s
logger:
  level: WARN
external_components:
  - source: components

microphone:
  - platform: bench
    id: mic
speaker:
  - platform: bench
    id: bare_speaker
media_player:
  - platform: bench
    id: player
    name: Player

voice_assistant:
  id: assistant
  microphone: mic
  auto_gain: 31dBFS
  on_client_connected:
    - lambda: bench::tell("connected");
  on_client_disconnected:
    - lambda: bench::tell("disconnected");
  on_wake_word_detected:
    - lambda: bench::tell("woken");
  on_stt_end:
    - lambda: bench::tell("heard " + x);
  on_tts_start:
    - lambda: bench::tell("reply " + x);
  on_error:
    - lambda: bench::tell("error " + code);
  on_timer_started:
    - lambda: bench::tell("timer started " + std::to_string(timer.total_seconds));
  on_timer_cancelled:
    - lambda: bench::tell("timer cancelled");
  on_timer_finished:
    - lambda: bench::tell("timer finished");
