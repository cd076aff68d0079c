import esphome.codegen as cg
import esphome.config_validation as cv
from esphome.components import audio, microphone

from . import bench

_SCHEMA = microphone.MICROPHONE_SCHEMA.extend(
    {cv.GenerateID(): cv.declare_id(bench.class_("Microphone", microphone.Microphone))}
)
CONFIG_SCHEMA = cv.All(_SCHEMA, lambda config: audio.set_stream_limits(16, 16, 1, 1, 16000, 16000)(config) or config)


async def to_code(config):
    await microphone.register_microphone(cg.new_Pvariable(config["id"]), config)
