"""The encodings of saved logs, saved environments and settings files."""
import json

import pytest
from harness import both
from saved import as_set, shell

FILLER = "[1/2] Building C object a.o\n" * 40_000
MESSAGES = {
    "cp932": "include ファイルを開けません。表示①", "cp936": "无法打开包括文件", "cp949": "포함 파일을 열 수 없습니다.",
    "cp950": "無法開啟包含檔案", "cp866": "Не удается открыть файл включение", "cp1251": "Не удается открыть файл включение",
    "cp1250": "Nie można otworzyć pliku dołącz", "cp1252": "Impossible d’accéder à C:\\Users\\José",
}


def error_line(message):
    return f"C:\\src\\a.c(1): fatal error C1083: {message}: 'a.h'"


def explain(project, log, setting=None):
    """The evidence, and what is said on stderr."""
    project.write("log", log)
    result = project.call("explain", "log", "--json", env={"BUILDSITTER_CODE_PAGE": setting} if setting else None)
    return json.loads(result.stdout)["causes"][0]["evidence"], result.stderr.decode()


def level_zero(project, folder, encoding, setting=None, status=1):
    project.write("env.txt", as_set(shell("x64", "x64", ZE_PATH=f'"C:\\{folder}"', HOMEPATH=f"\\{folder}")).encode(encoding))
    return project.call("doctor", "--env", "env.txt", "--profile", "triton", status=status,
                        env={"BUILDSITTER_CODE_PAGE": setting} if setting else None)


@both
def test_a_code_page_is_guessed_and_called_a_guess(project, system):
    for page, message in MESSAGES.items():
        evidence, said = explain(project, (error_line(message) + "\r\n").encode(page))
        assert evidence == error_line(message), page
        assert "guessed" in said and "BUILDSITTER_CODE_PAGE" in said


@both
def test_the_users_setting_settles_it(project, system):
    line = error_line("Datei kann nicht geöffnet werden")
    for encoding, setting in ("cp850", "850"), ("cp850", "CP850 "), ("utf-16-le", "UTF-16LE"), ("utf-16-be", "1201"), ("utf-8", "932"), \
            ("utf-16", "850"), ("utf-8", "UTF-16LE"), ("utf-8", "65001"):
        assert explain(project, (line + "\r\n").encode(encoding), setting) == (line, ""), (encoding, setting)
    assert b"'klingon'" in project.call("explain", "log", env={"BUILDSITTER_CODE_PAGE": "klingon"}, status=2).stderr


@both
def test_a_byte_order_mark_names_the_encoding(project, system):
    line = error_line("語 😀")
    for encoding in "utf-8", "utf-16-le", "utf-16-be", "utf-32-le":
        assert explain(project, ("\ufeff" + FILLER + line + "\n").encode(encoding)) == (line, ""), encoding
    damaged = "\ufeff\ud800\n" + line + "\n"
    assert explain(project, damaged.encode("utf-16-le", "surrogatepass") + b"x") == (line, "")
    project.write("log", "".encode("utf-16"))
    assert b"the log is empty" in project.call("explain", "log").stdout


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_utf16_without_a_mark_gets_the_setting_that_reads_it(project, encoding):
    project.write("log", error_line("x").encode(encoding))
    project.write("theme.yaml", "base: light\n".encode(encoding))
    for result in (project.call("explain", "log", status=2), project.call("open", "--theme", "theme.yaml", status=2),
                   level_zero(project, "Zoë", encoding, status=2)):
        assert b"UTF-16 without a byte order mark, set BUILDSITTER_CODE_PAGE" in result.stderr
    assert "C:\\Zoë".encode() in level_zero(project, "Zoë", encoding, encoding.replace("16-", "16")).stdout


@both
def test_utf8_is_never_garbled(project, system):
    line = error_line("‘café’ 語")
    japanese = "メモ: インクルード ファイルを開けません\n".encode("cp932")
    for before, after in (FILLER.encode(), b"note\n" * 200_000 + b"make: *** [a] Error 1\n"), (b"\xe9 stray\n", b""), (b"", b"\xff\xfe\n"), (japanese, japanese):
        assert explain(project, before + (line + "\n").encode() + after)[0] == line
    assert explain(project, error_line("café").encode() + b" \xff\n")[0] == error_line("café") + " \ufffd"


@both
def test_a_saved_environment_may_be_in_a_code_page(project, system):
    for folder, page in ("José", "cp1252"), ("Peña", "cp1252"), ("João", "cp1252"), ("ユーザー\\ソフト", "cp932"), ("Пользователь", "cp866"):
        guessed = level_zero(project, folder, page)
        assert f"C:\\{folder}".encode() in guessed.stdout and b"BUILDSITTER_CODE_PAGE" in guessed.stderr, page
    named = level_zero(project, "Jürgen", "cp850", "850")
    assert "C:\\Jürgen".encode() in named.stdout and not named.stderr


@both
def test_iconv_knows_the_other_names_that_uchardet_gives(project, system):
    for text, names in ("ошибка", "IBM855 KOI8-R ISO-8859-5"), ("błąd", "IBM852"), ("λάθος", "ISO-8859-7 WINDOWS-1253"), \
            ("için", "ISO-8859-9 WINDOWS-1258"), ("エラー", "EUC-JP"), ("오류", "EUC-KR"):
        for name in names.split():
            assert explain(project, (error_line(text) + "\n").encode(name), name) == (error_line(text), ""), name
