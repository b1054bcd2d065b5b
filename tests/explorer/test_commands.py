import re
import signal
import socket
import subprocess
import sys

import pytest
import requests
from lxml import html

import wordorder
from wordorder import InputError, ot
from wordorder.explorer import explore, report


@pytest.fixture(scope="module")
def files(grammar, sample, tmp_path_factory):
    folder = tmp_path_factory.mktemp("files")
    grammar.save(folder / "german.json")
    sample.write(folder / "german.conllu")
    return folder / "german.json", folder / "german.conllu"


def first_page(url):
    with requests.Session() as session:
        session.trust_env = False
        return session.get(url, timeout=30).text


def test_explore_learns_serves_and_stops_quietly(files):
    command = [sys.executable, "-m", "wordorder", "explore", files[1], "--port=0", "--no-browser", "--preset=man-e4"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as server:
        try:
            url = re.search(r"http://127\.0\.0\.1:\d+/", server.stdout.readline())[0]
            assert "preset man-e4" in first_page(url)
        finally:
            server.send_signal(signal.SIGTERM)
        assert "Traceback" not in server.communicate()[1]
    assert server.returncode == 0


def test_a_port_in_use_is_named(run, files):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"port {port} is already in use" in run("explore", *files, "--port", port, status=2).stderr


def test_without_a_port_a_free_one_replaces_the_usual_one(grammar, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        monkeypatch.setattr("wordorder.explorer.server.USUAL_PORT", taken.getsockname()[1])
        with explore(grammar, browser=False) as explorer:
            assert "Word order at a glance" in first_page(explorer.url)


def test_a_treebank_of_another_scheme_is_refused(grammar, tmp_path):
    (tmp_path / "tiger.conllu").write_text(
        "1\tEr\ter\t_\tPPER\t_\t2\tSB\t_\t_\n2\tkam\tkam\t_\tVVFIN\t_\t0\troot\t_\t_\n\n"
    )
    with pytest.raises(InputError, match="but the grammar was learned from Universal Dependencies"):
        explore(grammar, tmp_path / "tiger.conllu", port=0, browser=False)


def test_a_treebank_of_another_language_gets_a_warning(odd_treebank, sample, tmp_path, caplog):
    english_like = wordorder.learn(odd_treebank, "man-e4")
    report(english_like, sample, output=tmp_path / "report.html")
    for text in (caplog.text, (tmp_path / "report.html").read_text("utf-8")):
        assert "The treebank does not fit this grammar" in text


def test_arguments_in_the_wrong_order_are_named(files):
    with pytest.raises(InputError, match=r"german\.json: this is a grammar\. Give one grammar first"):
        report(*files[::-1], output=None)


def test_a_report_is_whole_in_itself_and_always_the_same(run, files, tmp_path):
    run("report", *files, "-o", tmp_path / "one.html")
    report(*files, output=tmp_path / "two.html")
    text = (tmp_path / "one.html").read_text("utf-8")
    assert text == (tmp_path / "two.html").read_text("utf-8")
    document = html.fromstring(text)
    assert not document.xpath("//@src | //form") and str(files[0].parent) not in text
    assert set(document.xpath("//@href")) <= {"data:,", *(f"#{id_}" for id_ in document.xpath("//@id"))}
    attested = [it for it in wordorder.load(files[0]).descriptions if it.count]
    assert len(document.xpath("//article[starts-with(@id, 'table')]//svg")) == len(attested)
    assert not document.xpath("//table[@class='sketch' or @class='rules']//td[@class='n'][not(a)]")
    assert not document.xpath("//article[starts-with(@id, 'rules')]//nav[@class='pager']")


def test_a_report_never_replaces_its_input(files):
    with pytest.raises(InputError, match="would overwrite an input"):
        report(*files, output=files[1])


def test_a_report_of_a_praat_grammar_holds_its_tableaux(tmp_path):
    tableaux = ot.Tableaux.from_arrays([[[0, 1], [1, 0]]], constraints=["<b>", "B"], candidates=[["=1+1", "<i>"]])
    ot.write(tmp_path / "g.OTGrammar", tableaux, ot.Grammar.from_ranking("<b>", "B"))
    report(tmp_path / "g.OTGrammar", output=tmp_path / "report.html")
    document = html.fromstring((tmp_path / "report.html").read_text("utf-8"))
    texts = document.xpath("//article[starts-with(@id, 'tableau-')]//text[not(../@data-caption)]/text()")
    assert texts == ["candidate", "<b>", "B", "☞", "a. =1+1", "*", "b. <i>", "*!"]
