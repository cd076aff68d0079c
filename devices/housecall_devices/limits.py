"""How much a backend may ask of us. Each limit lies well above what a real home brings."""

MESSAGE_BYTES = 32 * 2**20  # any message; in practice, Zigbee2MQTT's list of devices
HUB_BYTES = 64 * 2**20  # a message from Home Assistant; in practice, its registry of entities
ANNOUNCEMENT_BYTES = 512 * 2**10
STATE_BYTES = 64 * 2**10
JSON_VALUES = 2_000_000
DEVICES = 20_000
ANNOUNCEMENTS = 50_000
TOPIC_BYTES = 512
TOPIC_LEVELS = 32
NAME_LENGTH = 200
CHOICES = 500
TEMPLATE_LENGTH = 8_000
TEMPLATE_OUTPUT = 16_000
TEMPLATE_WORK = 300_000  # characters handled, or their equal in steps: some milliseconds
BRIDGE_INFO_BYTES = 2**22  # Zigbee2MQTT's settings, with their schema
