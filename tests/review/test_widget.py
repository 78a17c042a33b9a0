"""The kernel's half of the widget, driven by the messages that its page sends."""

import io
import json
import queue
import shutil

import pypdfium2
import pytest
from PIL import Image

import sciwidgets as sw
from sciwidgets.review.page_image import page_image
from sciwidgets.review.page_worker import draw


class Page:
    def __init__(self, widget):
        self.widget, self.answers = widget, queue.Queue()
        widget.send = lambda message, buffers=(): self.answers.put((message, buffers))
        self.send("shown")

    @property
    def screen(self):
        return json.loads(self.widget.get_state()["_screen"])

    @property
    def subject(self):
        return self.screen["focus"]["label"], self.screen["focus"]["field"]

    def send(self, do, **message):
        self.widget._handle_custom_msg({"do": do, "stamp": self.screen["stamp"], "note": "", **message}, [])
        return self.screen

    def ask(self, do, **message):
        self.send(do, **message)
        return self.answers.get(timeout=60)

    def find(self, words):
        return self.send("show", view="table", search=words)


def test_conflicting_values_stand_side_by_side_with_their_evidence(run):
    focus = Page(run.review()).screen["focus"]
    table, prose = focus["cards"]
    assert focus["doubt"] == "conflict"
    assert table["table"]["rows"][table["table"]["row"]][table["table"]["column"]] == "11.8 ± 0.7"
    assert prose["parts"][1:4] == ["Lark-1 has a distance of ", "19.6 ± 0.9 Mpc", "."]


def test_a_decision_moves_on_and_an_undo_moves_back(run):
    page = Page(run.review())
    assert page.send("decide", verdict="accepted")["left"] == 1
    assert page.subject == ("Lark-1", "distance")
    assert "Cannot convert" in page.send("decide", verdict="corrected", text="3 kg")["said"]
    assert page.send("decide", verdict="corrected", text="11900 kpc", note="A slip.")["left"] == 0
    assert list(run.result()["distance"].dropna()) == [11.8, 12.6, 11.9]
    assert [row["label"] for row in page.send("show", view="decided", search="")["rows"]] == [
        "Lark 1",
        "Lark-1",
    ]
    assert page.send("undo")["said"] == "Undone: corrected the distance of Lark-1."
    assert page.subject == ("Lark-1", "distance")
    page.send("undo")
    assert page.send("undo")["said"] == "Nothing to undo."


def test_a_key_pressed_ahead_of_the_screen_decides_nothing(run):
    page = Page(run.review())
    seen = page.screen["stamp"]
    page.send("skip")
    assert "Not saved" in page.send("decide", verdict="rejected", stamp=seen)["said"]
    assert run.decisions().empty


def test_a_python_call_shows_in_an_open_widget(run):
    page = Page(run.review())
    run.reject("Lark 1", paper="letter")
    assert (page.screen["left"], page.screen["rows"][1]["out"]) == (0, True)
    assert repr(page.widget) == "Review: 2 rejected. Doubtful values to check: 0."


def test_a_missed_value_is_added_in_its_cell_or_in_a_new_row(run):
    page = Page(run.review())
    page.find("lark 3")
    assert page.send("move", down=0, right=1)["focus"]["kind"] == "empty"
    assert page.ask("preview", adding=False, field="distance", text="14200 kpc")[0]["reading"] == "14.2 Mpc"
    assert page.ask("preview", adding=True, field="distance", text="far")[0]["error"]
    assert page.send("decide", verdict="corrected", text="14.2")["focus"]["cards"][0]["parts"][2] == "14.2"
    assert json.loads(page.ask("papers")[0]["papers"]) == ["census.md", "letter.md"]
    screen = page.send("add", label="Lark 9", field="radius", text="2", paper="letter.md", context=None)
    assert (page.subject, screen["focus"]["cards"][0]["verdict"]) == (("Lark 9", "radius"), "added")
    assert "Not found" in screen["focus"]["cards"][0]["remark"]
    page.send("undo")
    assert list(run.result()["reviewed"]) == ["", "", "distance: added", ""]
    assert page.find("nothing")["focus"] is None


def test_a_rejection_is_shown_where_its_object_is_and_can_be_restored(ask):
    run = ask({"name": "Lark 2", "radius": "999 pc", "distance": "12.6"})
    page = Page(run.review())
    focus = page.screen["focus"]
    assert (focus["kind"], focus["reason"]) == ("dropped", "'999 pc' was not found in the paper.")
    assert "where the paper names Lark 2" in focus["cards"][0]["remark"]
    assert page.send("decide", verdict="corrected", text="455 pc")["said"] == "Restored the radius of Lark 2."
    assert run.claims().query("field == 'radius'")["place"].item() == "Table 1, row 2"


def test_an_audit_walks_through_its_sample_and_nothing_else(run):
    audit = run.audit(3)
    page = Page(audit.review())
    for verdict in ("accepted", "rejected", "accepted"):
        screen = page.send("decide", verdict=verdict)
    assert (screen["left"], screen["decided"], audit.errors) == (0, 3, 1)
    assert "33.3%" in screen["audit"]


def test_only_one_page_of_rows_is_sent(extract, papers):
    rows = "".join(f"| Crow {at} | 1.5 |\n" for at in range(300))
    (papers / "crows.md").write_text(f"# Crows\n\n| Name | Radius (kpc) |\n|---|---|\n{rows}")
    page = Page(extract(source=papers / "crows.md").review())
    screen = page.send("move", down=25, right=0)
    assert ([row["label"] for row in screen["rows"]], screen["total"]) == (
        [f"Crow {n}" for n in range(20, 30)],
        300,
    )
    assert len(json.dumps(screen)) < 10_000


def test_a_paper_that_was_read_again_since_shows_the_stored_evidence(run, extract, papers):
    (papers / "letter.md").write_text("# A fictional letter\n\nNow it says that Lark-1 is 20 Mpc away.\n")
    extract()
    parts = Page(run.review()).screen["focus"]["cards"][1]["parts"]
    assert "".join(parts) == "Lark-1 has a distance of 19.6 ± 0.9 Mpc."


@pytest.fixture
def pdf(tmp_path):
    return shutil.copy(sw.sample_papers() / "kestrel-census.pdf", tmp_path / "census.pdf")


def test_a_pdf_s_page_is_drawn_with_a_box_on_the_value(extract, pdf):
    run = extract(sw.SAMPLE_FIELDS, pdf)
    page = Page(run.review())
    key = page.find("Kestrel 4")["focus"]["cards"][0]["page"]
    answer, (image,) = page.ask("page", page=key)
    assert Image.open(io.BytesIO(image)).width > 1000
    ((x, y, width, height),), across, up = answer["boxes"], answer["width"], answer["height"]
    box = x * across, (1 - y - height) * up, (x + width) * across, (1 - y) * up
    with pypdfium2.PdfDocument(pdf) as document:
        assert document[0].get_textpage().get_text_bounded(*box).strip() == "1.85 ± 0.16"
    pdf.unlink()
    assert "moved or changed" in page.ask("page", page=key)[0]["error"]
    assert page.ask("page", page="another")[0]["skipped"]


def test_a_value_that_cannot_be_placed_for_sure_gets_no_box_and_a_bad_pdf_fails_alone(extract, pdf):
    before, value, after = sw.read_paper(pdf).text.partition("12.0 ± 1.0")
    assert len(draw(pdf.read_bytes(), 1, before, value, after)["boxes"]) == 1
    assert draw(pdf.read_bytes(), 1, "in other words ", "12.0", " quite elsewhere")["boxes"] == []
    (outcome,) = extract(sw.SAMPLE_FIELDS, pdf).outcomes()
    with pytest.raises(sw.PaperError, match="could not be drawn"):
        page_image(b"%PDF-1.4 broken", sw.read_paper(pdf), outcome.findings.claims()[0][1])
