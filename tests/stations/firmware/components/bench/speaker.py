import esphome.codegen as cg
import esphome.config_validation as cv
from esphome.components import speaker

from . import bench

CONFIG_SCHEMA = speaker.SPEAKER_SCHEMA.extend(
    {cv.GenerateID(): cv.declare_id(bench.class_("Speaker", speaker.Speaker))}
)


async def to_code(config):
    await speaker.register_speaker(cg.new_Pvariable(config["id"]), config)
