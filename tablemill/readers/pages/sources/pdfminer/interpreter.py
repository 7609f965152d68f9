"""The operators that decide what is seen, which pdfminer passes over: clipping, opacity and layers."""

from __future__ import annotations

from typing import Any

from pdfminer.pdffont import PDFFont
from pdfminer.pdfinterp import PDFPageInterpreter, PDFResourceManager
from pdfminer.pdftypes import PDFStream, dict_value, list_value, resolve1
from pdfminer.psparser import PSLiteral
from pdfminer.utils import Matrix, apply_matrix_rect, mult_matrix

from tablemill.readers.pages.sources.pdfminer.collector import IDENTITY, Collector, Paint
from tablemill.readers.pages.sources.pdfminer.values import rect_of, text_of

_MINUS_NAMES = {"minus", "uni2212", "H11002"}  # the last is Mathematical Pi's


class Resources(PDFResourceManager):
    def get_font(self, objid: object, spec: Any) -> PDFFont:
        """A glyph that is named a minus sign is one, whatever character the font maps it to."""
        font, code = super().get_font(objid, spec), 0
        for entry in list_value(dict_value(spec.get("Encoding")).get("Differences")):
            if isinstance(entry, int):
                code = entry
                continue
            if text_of(entry) in _MINUS_NAMES and hasattr(font, "cid2unicode"):
                font.cid2unicode[code] = "−"
                getattr(getattr(font, "unicode_map", None), "cid2unichr", {}).pop(code, None)
            code += 1
        return font


class Interpreter(PDFPageInterpreter):
    device: Collector
    outer: Interpreter | None = None  # the one that draws the form which this one interprets

    def subinterp(self) -> PDFPageInterpreter:
        inner: Any = super().subinterp()
        inner.outer = self
        return inner

    def init_state(self, ctm: Matrix) -> None:
        super().init_state(ctm)
        self.saved: list[Paint] = []
        if self.outer:  # a form inherits its colours and rendering mode
            _, self.textstate, self.graphicstate = self.outer.get_current_state()

    def do_q(self) -> None:
        super().do_q()
        self.saved.append(self.device.paint)

    def do_Q(self) -> None:
        super().do_Q()
        if self.saved:
            self.device.paint = self.saved.pop()

    def do_W(self) -> None:
        self.device.clip_to_path(self.curpath)

    do_W_a = do_W

    def do_gs(self, name: Any) -> None:
        state, paint = dict_value(self._resource("ExtGState", name)), self.device.paint
        self.device.paint = paint._replace(
            fill_opacity=float(resolve1(state.get("ca", paint.fill_opacity))),
            stroke_opacity=float(resolve1(state.get("CA", paint.stroke_opacity))),
            blends=text_of(state["BM"]) not in ("Normal", "Compatible") if "BM" in state else paint.blends,
            masked=text_of(state["SMask"]) != "None" if "SMask" in state else paint.masked,
        )

    def do_BDC(self, tag: Any, props: Any) -> None:
        self.device.begin_tag(
            tag, self._resource("Properties", props) if isinstance(props, PSLiteral) else props
        )

    def do_Do(self, xobjid_arg: Any) -> None:
        stream, paint = resolve1(self._resource("XObject", xobjid_arg)), self.device.paint
        if not isinstance(stream, PDFStream) or not self.device.layers.shows(stream.get("OC")):
            return
        if "BBox" in stream:
            matrix = mult_matrix(tuple(list_value(stream.get("Matrix", IDENTITY))), self.ctm)
            self.device.enter_form(apply_matrix_rect(matrix, rect_of(stream["BBox"])), "Group" in stream)
        super().do_Do(xobjid_arg)
        self.device.paint = paint
        self.device.set_ctm(self.ctm)

    def _resource(self, kind: str, name: Any) -> Any:
        return dict_value(dict_value(self.resources).get(kind)).get(text_of(name))
