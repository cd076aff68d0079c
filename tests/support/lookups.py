"""Open-Meteo, OpenWeather and SearXNG on loopback, by their published replies and errors; and small PDFs."""

import json
import threading
import time
from datetime import UTC, datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

import pytest

WEATHER_KEY = "0f1e2d3c4b5a69788796a5b4c3d2e1f0"
# Names in English and Chinese, latitude, longitude, region, country, population; °C today, WMO code, OpenWeather id.
TOWNS = [
    ("Leeds", "利兹", 53.8, -1.55, "England", "GB", 500_000, 10, 61, 500),
    ("Beijing Village", "北京", 30.73, 108.67, "Chongqing", "CN", 0, 15, 3, 804),
    ("Beijing", "北京市", 39.91, 116.4, "Beijing", "CN", 19_000_000, -6, 0, 800),
    ("Hangzhou", "杭州", 30.29, 120.16, "Zhejiang", "CN", 9_000_000, 12, 3, 804),
    ("Paris", "巴黎", 48.85, 2.35, "Île-de-France", "FR", 2_000_000, 14, 2, 802),
    ("Paris", "帕里斯", 33.66, -95.56, "Texas", "US", 25_000, 30, 0, 800),
    ("Portland", "波特兰", 45.52, -122.68, "Oregon", "US", 650_000, 9, 71, 600),
    ("Portland", "波特兰", 43.66, -70.26, "Maine", "US", 68_000, 2, 71, 600),
]


class Services(ThreadingHTTPServer):
    """It is half past nine in the morning in every town, and each day is one degree warmer than the one before."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.requests = []  # (path, query)
        self.forced = None  # (status, body) for every request
        self.flowing = threading.Event()  # while it is clear, every answer stalls
        self.flowing.set()
        self.meeting = None  # a barrier at which forecasts wait for each other
        self.formats = ["html", "json"]
        self.found = {}  # SearXNG's fields, where they are not empty
        now = int(time.time())
        self.midnight = now - 9 * 3600 - 1800
        self.offset = (-self.midnight + 43200) % 86400 - 43200
        self.today = datetime.fromtimestamp(now + self.offset, UTC).date()

    def asked(self, key):
        return [query[key] for _, query in self.requests if key in query]

    def reply(self, path, query):
        self.requests.append((path, query))
        self.flowing.wait()
        if self.meeting and path.endswith("/forecast"):
            self.meeting.wait(30)
        if path.startswith(("/geo/", "/data/")) and query.get("appid") != WEATHER_KEY:
            return 401, {"cod": 401, "message": "Invalid API key."}
        routes = {
            "/v1/search": self._meteo_towns,
            "/v1/forecast": self._meteo_forecast,
            "/geo/1.0/direct": self._open_weather_towns,
            "/data/2.5/weather": self._open_weather_now,
            "/data/2.5/forecast": self._open_weather_forecast,
            "/search": self._search,
        }
        return self.forced or (routes[path](query) if path in routes else (404, "<h1>Not Found</h1>"))

    def handle_error(self, request, client_address):
        """Clients give up on purpose."""

    def _meteo_towns(self, query):
        name, at = query["name"].lower(), query.get("language") == "zh"
        found = [t for t in TOWNS if any(n.lower() == name or (len(name) > 2 and n.startswith(name)) for n in t[:2])]
        results = [
            {"name": t[at], "latitude": t[2], "longitude": t[3], "admin1": t[4], "country_code": t[5]}
            | ({"population": t[6]} if t[6] else {})
            for t in found
        ]
        return 200, {"generationtime_ms": 0.5} | ({"results": results} if results else {})

    def _meteo_forecast(self, query):
        *_, celsius, code, _ = _town_at(query["latitude"], query["longitude"])

        def measures(names, hour):
            known = {
                "temperature_2m": celsius + hour // 24,
                "apparent_temperature": celsius + hour // 24 - 1,
                "relative_humidity_2m": 70,
                "weather_code": code,
                "wind_speed_10m": 18,
                "precipitation_probability": 80 if code > 50 else 0,
            }
            when = self.midnight + hour * 3600
            written = datetime.fromtimestamp(when + self.offset, UTC).strftime("%Y-%m-%dT%H:%M")
            return {"time": when if query.get("timeformat") == "unixtime" else written} | {
                name: known[name] if hour < 380 else None for name in names.split(",")
            }

        if not 0 <= (days := int(query.get("forecast_days", 7))) <= 16:
            return 400, {"error": True, "reason": "Forecast days is invalid. Allowed range 0 to 16."}
        hours = [measures(query["hourly"], hour) for hour in range(days * 24)]
        return 200, {
            "utc_offset_seconds": self.offset if query.get("timezone") == "auto" else 0,
            "current": measures(query["current"], 9) | {"interval": 900},
            "hourly": {name: [hour[name] for hour in hours] for name in hours[0]},
        }

    def _open_weather_towns(self, query):
        found = [t for t in TOWNS if t[6] and query["q"].lower() in (t[0].lower(), t[1].removesuffix("市"))]
        return 200, [
            {"name": t[0], "local_names": {"zh": t[1]}, "lat": t[2], "lon": t[3], "state": t[4], "country": t[5]}
            for t in found
        ]

    def _open_weather_now(self, query):
        return 200, self._period(query, 9) | {"timezone": self.offset, "cod": 200}

    def _open_weather_forecast(self, query):
        periods = [self._period(query, hour) for hour in range(12, 132, 3)]
        periods = [period | {"pop": 0.8 if period["weather"][0]["id"] < 700 else 0} for period in periods]
        return 200, {"cod": "200", "cnt": 40, "list": periods, "city": {"timezone": self.offset}}

    def _period(self, query, hour):
        *_, celsius, _, condition = _town_at(query["lat"], query["lon"])
        degrees = celsius + hour // 24 + (0 if query.get("units") == "metric" else 273.15)
        return {
            "dt": self.midnight + hour * 3600,
            "main": {"temp": degrees, "feels_like": degrees - 1, "humidity": 70, "pressure": 1012},
            "weather": [{"id": condition}],
            "wind": {"speed": 5, "deg": 200},
        }

    def _search(self, query):
        if query.get("format", "html") not in self.formats:
            return 403, "<title>403 Forbidden</title>"
        fields = ("results", "answers", "corrections", "infoboxes", "suggestions", "unresponsive_engines")
        return 200, {"query": query["q"]} | {name: [] for name in fields} | self.found


def _town_at(latitude, longitude):
    return min(TOWNS, key=lambda town: abs(town[2] - float(latitude)) + abs(town[3] - float(longitude)))


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        parts = urlsplit(self.path)
        status, body = self.server.reply(parts.path, dict(parse_qsl(parts.query)))
        content = (body if isinstance(body, str) else json.dumps(body)).encode()
        self.send_response(status)
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *_):
        pass


@pytest.fixture
def services(monkeypatch):
    monkeypatch.setenv("OPENWEATHER_API_KEY", WEATHER_KEY)
    with Services() as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.flowing.set()
        server.shutdown()


def weather_settings(services, service="open-meteo", place='place.name = "Leeds"'):
    """TOML that more keys may follow."""
    urls = f'weather.url = "{services.url}"\nweather.geocoding_url = "{services.url}"'
    return f'{place}\nweather.service = "{service}"\n{urls}\n'


def write_pdf(path, pages, password=None):
    from pypdf import PdfWriter
    from pypdf.generic import DictionaryObject, NameObject, StreamObject

    def named(**entries):
        return DictionaryObject({NameObject(f"/{key}"): value for key, value in entries.items()})

    writer = PdfWriter()
    font = named(Type=NameObject("/Font"), Subtype=NameObject("/Type1"), BaseFont=NameObject("/Helvetica"))
    for text in pages:
        page, content = writer.add_blank_page(595, 842), StreamObject()
        page[NameObject("/Resources")] = named(Font=named(F1=font))
        content.set_data(
            f"BT /F1 11 Tf 14 TL 50 800 Td {' '.join(f'({line}) Tj T*' for line in text.splitlines())} ET".encode()
        )
        page.replace_contents(content)
    if password:
        writer.encrypt(password, algorithm="RC4-128")
    writer.write(path)
