"""`weather`: the daily forecast for a place, from Open-Meteo."""

import re
from datetime import timedelta

from pydantic import BaseModel

from agent.evidence.ledger import Cell, Evidence
from agent.lang.messages import in_language, msg, tr
from agent.language import Language, language_of
from agent.models.profile import profile
from agent.tools.base import Arguments, NeedsInput, Schema, Unavailable, tool
from agent.tools.desk import Desk
from agent.tools.travel.calls import Words, form, text_of
from agent.tools.travel.days import Days, spell
from agent.tools.travel.lookups import LookupFailed, fetch
from agent.tools.travel.places import HAN, fold, is_missing, place_in_hand, said_place
from agent.tools.travel.when import date_hint, days_of, settled_date

GEOCODING_URL = "https://geocoding-api.open-meteo.com/v1/search"
FORECAST_URL = "https://api.open-meteo.com/v1/forecast"
DAYS_AHEAD = 16
USUAL_DAYS = 3

# Open-Meteo's variable -> its column and unit
MEASURES = {
    "temperature_2m_min": (msg("low temperature"), "°C"),
    "temperature_2m_max": (msg("high temperature"), "°C"),
    "precipitation_probability_max": (msg("chance of rain"), "%"),
    "precipitation_sum": (msg("precipitation"), " mm"),
    "wind_speed_10m_max": (msg("wind"), " km/h"),
}
# WMO weather codes
SKIES = {
    (0,): msg("clear"), (1,): msg("mainly clear"), (2,): msg("partly cloudy"),
    (3,): msg("overcast"), (45, 48): msg("fog"), (51, 53, 55): msg("drizzle"),
    (56, 57, 66, 67): msg("freezing rain"), (61,): msg("light rain"), (63,): msg("rain"),
    (65,): msg("heavy rain"), (71, 77): msg("light snow"), (73,): msg("snow"),
    (75,): msg("heavy snow"), (80, 81): msg("showers"), (82,): msg("violent showers"),
    (85, 86): msg("snow showers"), (95, 97): msg("thunderstorms"),
    (96, 99): msg("thunderstorms with hail"),
}  # fmt: skip


class Place(BaseModel):
    name: str
    latitude: float
    longitude: float
    population: int = 0
    admin1: str = ""
    country: str = ""


class Places(BaseModel):
    results: list[Place] = []


class Forecast(BaseModel):
    daily: dict[str, list[float | str | None]]


def _describe(arguments: Arguments, desk: Desk) -> str:
    place = arguments.get("place") or "?"
    return tr(desk.language, "Get the forecast for {place} from Open-Meteo", place=place)


def _schema(desk: Desk) -> Schema:
    usual = place_in_hand(desk) if profile().trust else ""
    return form({"place": usual and f'"" means {usual}', "date": date_hint(desk, "weather")})


def _complete(arguments: Arguments, desk: Desk) -> Arguments:
    place = text_of(arguments, "place")
    return arguments | {
        "place": place_in_hand(desk) if is_missing(place) else said_place(place, desk),
        "date": settled_date(text_of(arguments, "date"), desk, "weather"),
    }


@tool(outward=True, schema=_schema, describe=_describe, complete=_complete)
def weather(desk: Desk, place: Words = "", date: Words = "") -> list[Evidence]:
    """The forecast for a town. Copy the person's words; use "" for what they did not say."""
    language = language_of(desk.question or place)
    place, days = place.strip(), days_of(date, desk.now.date())
    if not place:
        raise NeedsInput(tr(language, "For which town do you want the weather?"))
    if date.strip() and not days:
        raise NeedsInput(tr(language, "For which date do you want the weather?"))
    days = days or [desk.now.date() + timedelta(step) for step in range(USUAL_DAYS)]
    try:
        found = _locate(place, language)
        query = {
            "latitude": found.latitude,
            "longitude": found.longitude,
            "daily": ",".join(["weather_code", *MEASURES]),
            "timezone": "auto",
            "past_days": 1,  # the person's today may be the place's yesterday
            "forecast_days": DAYS_AHEAD,
        }
        forecast = fetch(Forecast, FORECAST_URL, query)
    except LookupFailed as error:
        raise Unavailable(
            tr(language, "Weather is unavailable just now (Open-Meteo: {error}).", error=error)
        ) from None
    return [_evidence(found, forecast, days, language)]


def _locate(name: str, language: Language) -> Place:
    """The largest place of that name. A station's name falls back to its town's."""
    han = bool(HAN.search(name))
    town = re.sub(
        r"(?<=..)[东南西北]?(火车站|高铁站|机场|站)$|(?i: (railway |train )?station| airport)$", "", name
    )
    # The service matches two characters exactly, and files cities as 北京市: 北京 alone finds villages.
    spellings = [town, f"{town}市"] if han and len(town) == 2 else [town]
    places = [
        place
        for spelling in spellings
        for place in fetch(
            Places, GEOCODING_URL, {"name": spelling, "language": "zh" if han else "en"}
        ).results
    ]
    if not places:
        raise NeedsInput(tr(language, "I could not find “{name}”. Which town is it in or near?", name=name))
    wanted = fold(town.partition(",")[0]).removesuffix("市")
    # Names match by prefix, so Bath also finds Bathinda.
    fitting = [place for place in places if not re.match(rf"{re.escape(wanted)}[^\W市]", fold(place.name))]
    same = [place for place in fitting if fold(place.name).removesuffix("市") == wanted]
    return max([*fitting[:1], *same] or places, key=lambda place: place.population)


def _evidence(place: Place, forecast: Forecast, days: Days, language: Language) -> Evidence:
    comma, colon = tr(language, ", "), tr(language, ": ")
    title = comma.join(dict.fromkeys(filter(None, [place.name, place.admin1, place.country])))
    records = [
        dict(zip(forecast.daily, values, strict=True))
        for values in zip(*forecast.daily.values(), strict=False)
    ]
    by_day = {record.get("time"): record for record in records}
    lines = [tr(language, "Forecast for {title}:", title=title)]
    rows: list[list[Cell]] = []
    missing = []
    for day in days:
        record = by_day.get(str(day), {})
        values = [
            value if isinstance(value := record.get(variable), float) else None for variable in MEASURES
        ]
        if all(value is None for value in values):
            missing.append(day)
            continue
        sky = next(
            (
                in_language(names, language)
                for codes, names in SKIES.items()
                if record.get("weather_code") in codes
            ),
            None,
        )
        parts = [
            (in_language(wording, language) + f" {value:g}{unit}")
            for (wording, unit), value in zip(MEASURES.values(), values, strict=True)
            if value is not None
        ]
        lines.append(f"- {spell(day, language)}{colon}{comma.join(filter(None, [sky, *parts]))}")
        rows.append([str(day), sky, *values])
    if missing:
        span = " – ".join(dict.fromkeys([str(missing[0]), str(missing[-1])]))
        lines.append(
            tr(
                language,
                "There is no forecast for {span}: forecasts cover the next {days_ahead} days.",
                span=span,
                days_ahead=DAYS_AHEAD,
            )
        )
    notice = tr(language, "Weather data by Open-Meteo.com and place data by GeoNames (CC BY 4.0).")
    evidence = Evidence(
        id="", tool="weather", source="Open-Meteo", locator=title, text="\n".join(lines), notice=notice
    )
    if rows:
        names = [in_language(wording, language) for wording, _ in MEASURES.values()]
        evidence["columns"] = [tr(language, "date"), tr(language, "sky"), *names]
        units = ["", "", *(unit.strip() for _, unit in MEASURES.values())]
        evidence["meanings"] = [
            {"labels": [name], "unit": unit} for name, unit in zip(evidence["columns"], units, strict=True)
        ]
        evidence |= {"rows": rows, "scope": [place.name]}
    return evidence
