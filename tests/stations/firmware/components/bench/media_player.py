from esphome.components import media_player

from . import bench

CONFIG_SCHEMA = media_player.media_player_schema(bench.class_("Player", media_player.MediaPlayer))


async def to_code(config):
    await media_player.new_media_player(config)
