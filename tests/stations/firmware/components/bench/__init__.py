import esphome.codegen as cg

bench = cg.esphome_ns.namespace("bench")
