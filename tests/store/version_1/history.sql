BEGIN TRANSACTION;
CREATE TABLE turns (
    id INTEGER PRIMARY KEY, at REAL NOT NULL, boot TEXT NOT NULL, uptime REAL NOT NULL,
    missed INTEGER NOT NULL, json TEXT NOT NULL, wav BLOB
);
INSERT INTO "turns" VALUES(1,1.7982862034217269421e+09,'an-earlier-boot
',18454.389471785,0,'{"heard": "set a pasta timer for ten minutes", "language": "en", "area": "Hall", "origin": null, "spoken": false, "rivals": [], "loudness_db": null, "route": "rules", "missed": false, "explanation": ["schedules: set_timer"], "calls": [{"name": "set_timer", "arguments": {"seconds": 600, "name": "pasta"}}], "published": [], "answers": [], "reply": "Pasta timer set for 10 minutes.", "stage_ms": {"waiting": 0.17, "rules": 543.77, "guard": 32.27, "tools": 13.92, "other": 0.87, "total": 591.0}, "audio": false}',NULL);
INSERT INTO "turns" VALUES(2,1.79828620347247672079e+09,'an-earlier-boot
',18454.440224477,0,'{"heard": "every weekday at 7 am turn on the lamp for an hour", "language": "en", "area": "Hall", "origin": null, "spoken": false, "rivals": [], "loudness_db": null, "route": "rules", "missed": false, "explanation": ["schedules: turn_on_light mon,tue,wed,thu,fri 07:00"], "calls": [{"name": "schedule", "arguments": {"when": "mon,tue,wed,thu,fri 07:00", "call": {"name": "turn_on_light", "arguments": {"device": "Lamp"}, "until": "in 3600s"}}}], "published": [], "answers": [], "reply": "I will turn on Lamp every weekday at 7 AM for 1 hour.", "stage_ms": {"waiting": 0.12, "rules": 24.83, "guard": 16.4, "other": 8.87, "total": 50.22}, "audio": false}',NULL);
INSERT INTO "turns" VALUES(3,1.79828620352438116073e+09,'an-earlier-boot
',18454.492129291,1,'{"heard": "turn on the blender", "language": "en", "area": "Hall", "origin": null, "spoken": false, "rivals": [], "loudness_db": null, "route": "none", "missed": true, "explanation": ["words: “turn”, “on” (what to do), “the”, “blender” (not known)", "candidates that do not fit: Lamp (Hall)", "nothing done: no device has that name or is of that sort there. An alias can add a name"], "calls": [], "published": [], "answers": [], "reply": "I don''t know any blender. I do know Lamp.", "stage_ms": {"waiting": 0.13, "rules": 51.14, "other": 0.31, "total": 51.58}, "audio": false}',NULL);
COMMIT;
PRAGMA user_version = 1;
