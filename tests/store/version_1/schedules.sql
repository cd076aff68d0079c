BEGIN TRANSACTION;
CREATE TABLE entries (id INTEGER PRIMARY KEY, json TEXT NOT NULL);
INSERT INTO "entries" VALUES(1,'{"id":1,"kind":"timer","label":"pasta","rule":"in 600s","due":1798286803.4126818,"area":"Hall","boot":"an-earlier-boot\n","booted_at":1798267749.0322561}');
INSERT INTO "entries" VALUES(2,'{"id":2,"kind":"command","label":"turn on Lamp","rule":"mon,tue,wed,thu,fri 07:00","due":1798441200.0,"area":"Hall","said":"every weekday at 7 am turn on the lamp for an hour","steps":[{"name":"turn_on_light","arguments":{"device":"Lamp"},"devices":{"settings:hall:lamp":"Lamp"},"end":"in 3600s"}]}');
CREATE TABLE notices (id INTEGER PRIMARY KEY, text TEXT NOT NULL);
COMMIT;
PRAGMA user_version = 1;
