"""Decoding, line index, spans, edits and bilingual text."""
