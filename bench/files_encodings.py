"""How many short CSV files in each code page are read rightly, with the system's own code page set to each of three.

    python bench/files_encodings.py

A file has three accented names among plain ones, which is little to go by.
"""

import random
from unittest.mock import patch

from agent.files.readers.base import encoding_of

FILES = 30
WORDS = {
    "English": ("cp1252", "£7 €5 café “x” 20°C ½ m² naïve it’s ©2020 µg Zoë ¥300"),
    "French": ("cp1252", "Orléans Société Besançon Hélène François Crème Quantité Nîmes Lefèvre Noël"),
    "Spanish": ("cp1252", "España Muñoz José García Málaga Logroño Año Córdoba Peña Martínez Núñez"),
    "Turkish": ("cp1254", "İstanbul İzmir Eskişehir Muğla Çanakkale Yılmaz Şahin Öztürk Aydın Doğan Satış"),
    "Polish": ("cp1250", "Łódź Kraków Gdańsk Poznań Wrocław Białystok Częstochowa Wójcik Dąbrowski Ilość"),
    "Lithuanian": ("cp1257", "Klaipėda Šiauliai Panevėžys Marijampolė Mažeikiai Žukauskas Prekė Plungė"),
    "GBK": ("gbk", "华东 华北 苹果 香蕉 北京 销售额 张伟 上海 地区 王芳 数量"),
    "Big5": ("big5", "台北 高雄 蘋果 銷售額 陳志明 數量 地區 新竹 價格"),
    "Shift-JIS": ("cp932", "東京 大阪 佐藤さん 鈴木 売上 りんご 名前 年齢 タナカ"),
}


def read_rightly(encoding: str, words: str, seed: int) -> bool:
    rng = random.Random(seed)
    names = [*rng.sample(words.split(), 3), "Smith", "North"]
    text = "name,qty\n" + "".join(f"{name},{rng.randrange(999)}\n" for name in names)
    data = text.encode(encoding)
    return data.decode(encoding_of(data), "replace") == text


if __name__ == "__main__":
    for system in ("utf-8", "cp1250", "cp1257"):
        with patch("locale.getencoding", return_value=system):
            right = {name: sum(read_rightly(*WORDS[name], seed) for seed in range(FILES)) for name in WORDS}
        print(f"{system}, of {FILES}:", ", ".join(f"{name} {count}" for name, count in right.items()))
