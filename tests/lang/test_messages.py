import io
import pickle
import subprocess
import sys

import pytest
from babel.messages.pofile import read_po

from agent.errors import InputError
from agent.lang.catalogue import (
    PACKAGE,
    TRANSLATED,
    faults,
    in_step,
    read_catalogue,
    uses_in,
    write_catalogue,
)
from agent.lang.messages import as_message, in_language, listing, msg, tr, translations, wordings

HEADER = 'msgid ""\nmsgstr "Language: zh\\nContent-Type: text/plain; charset=utf-8\\n"\n\n'
HELLO = 'msg("Hello {name}", name=name)'


def read(tmp_path, code, entries):
    (tmp_path / "code.py").write_text(f"from agent.lang.messages import msg, tr\n{code}")
    return list(uses_in(tmp_path)), read_po(io.BytesIO((HEADER + entries).encode()))


@pytest.mark.parametrize("language", TRANSLATED)
def test_every_message_is_translated_and_no_entry_is_stale(language):
    """If this fails, run `python -m agent.lang.catalogue` and fill in what it names."""
    assert list(faults(uses_in(PACKAGE), read_catalogue(language))) == []


@pytest.mark.parametrize(
    ("code", "entries", "fault"),
    [
        (HELLO, "", "no translation"),
        (HELLO, 'msgid "Hello {name}"\nmsgstr ""', "no translation"),
        (HELLO, '#, fuzzy\nmsgid "Hello {name}"\nmsgstr "你好{name}"', "no translation"),
        (HELLO, 'msgid "Hello {name}"\nmsgstr "你好{who}"', "other placeholders"),
        (HELLO, 'msgid "Hello {name}"\nmsgstr "你好{name:d}"', "other placeholders"),
        ('tr(language, "{} of {}")', 'msgid "{} of {}"\nmsgstr "{}"', "other placeholders"),
        ('msg("Hello {name}")', 'msgid "Hello {name}"\nmsgstr "你好{name}"', "the values given"),
        ('msg("row", "rows")', 'msgid "row"\nmsgid_plural "rows"\nmsgstr[0] "行"', "the values given"),
        ('msg(f"Hello {name}")', "", "write the text out"),
        ("", 'msgid "Hello"\nmsgstr "你好"', "any more"),
    ],
)
def test_each_kind_of_fault_is_found(tmp_path, code, entries, fault):
    [found] = faults(*read(tmp_path, code, entries))
    assert fault in found


def test_an_update_keeps_translations_adds_what_is_new_and_drops_the_rest(tmp_path):
    entries = 'msgid "Hello {name}"\nmsgstr "你好{name}"\n\nmsgid "Gone"\nmsgstr "没了"'
    write_catalogue(in_step(*read(tmp_path, f'{HELLO}\nmsg("New")', entries)), tmp_path / "zh.po")
    written = read_po(io.BytesIO((tmp_path / "zh.po").read_bytes()))
    assert {entry.id: entry.string for entry in written if entry.id} == {
        "Hello {name}": "你好{name}",
        "New": "",
    }


@pytest.mark.parametrize("language", TRANSLATED)
def test_the_quick_reading_of_a_catalogue_is_babels(language):
    entries = [entry for entry in read_catalogue(language) if entry.id]
    assert translations(language) == {
        (each.context or "", each.id[0] if each.pluralizable else each.id): (
            each.string[0] if each.pluralizable else each.string
        )
        for each in entries
    }


def test_a_count_chooses_the_form():
    said = [tr(each, "{count:,} row", "{count:,} rows", count=n) for each in ("en", "zh") for n in (1, 2000)]
    assert said == ["1 row", "2,000 rows", "1 行", "2,000 行"]


def test_a_message_stays_translatable_in_errors_sums_lists_and_other_processes():
    inner = ValueError(msg("it lacks {names}", names=listing(["{a}", msg("price")])))
    error = InputError("1: " + msg("the reply broke off ({cause})", cause=inner) + msg("price") * False)
    expected = {"en": "1: the reply broke off (it lacks {a}, price)", "zh": "1: 回复中断（缺少 {a}、票价）"}
    assert str(error) == expected["en"]
    assert wordings(pickle.loads(pickle.dumps(error))) == wordings(as_message(expected)) == expected
    assert type(in_language(error, "en")) is str


def test_a_persons_own_text_is_not_translated():
    assert in_language("price", "zh") == "price"


def test_a_message_needs_no_babel():
    code = (
        "import sys; from agent.lang.messages import tr; tr('zh', 'price'); sys.exit('babel' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
