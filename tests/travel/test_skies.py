import pytest

THUNDER, HAIL = "thunderstorms", "thunderstorms with hail"


@pytest.mark.parametrize(("code", "sky"), [(0, "clear"), (95, THUNDER), (97, THUNDER), (99, HAIL), (4, None)])
def test_a_weather_code_is_worded_or_left_out(code, sky, call, services):
    daily = {"time": ["2027-01-06"], "weather_code": [code], "temperature_2m_max": [9]}
    services.replies["/v1/forecast"] = 200, {"daily": daily}
    (found,) = call("weather", place="Shanghai", date="today")
    assert found["rows"][0][:2] == ["2027-01-06", sky]
