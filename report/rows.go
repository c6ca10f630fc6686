package report

import (
	"bytes"
	"io"
	"slices"

	"github.com/rdblens/rdblens/parser"
)

// fullBatch is how much text a worker gathers before it waits to write.
const fullBatch = 2 << 20

// A syntax is all that differs between the text formats.
type syntax struct {
	start, end  string // of the output
	separator   string // begins every row, and is cut from the first
	fields      []field
	rowEnd      string
	null        snippet
	quotesTimes bool
	pythonTimes bool
	appendText  func(dst, text []byte) []byte
}

type field struct {
	column Column
	before snippet
}

// A snippet is short text, padded so that one move of a fixed size copies it.
type snippet struct {
	padded [snippetRoom]byte
	n      int
}

const snippetRoom = 32

func newSnippet(text string) (s snippet) {
	s.n = copy(s.padded[:], text)
	return s
}

func (s *snippet) put(dst []byte) int {
	*(*[snippetRoom]byte)(dst) = s.padded
	return s.n
}

type textWriter struct {
	syntax
	w       io.Writer
	started bool
}

func (t *textWriter) NewBatch(d Dump) Batch {
	b := &textBatch{
		syntax: t.syntax, writer: t, row: NewRow(d), source: t.appendText(nil, []byte(d.Name)),
		slots: slices.ContainsFunc(t.fields, func(f field) bool { return f.column == Slot }),
		room:  len(t.fields)*(snippetRoom+numberRoom) + snippetRoom,
	}
	for i := range parser.NumTypes {
		b.types[i] = newSnippet(string(t.appendText(nil, []byte(i.String()))))
	}
	for i := range parser.NumEncodings {
		b.encodings[i] = newSnippet(string(t.appendText(nil, []byte(i.String()))))
	}
	b.ending = newSnippet(t.rowEnd)
	return b
}

func (t *textWriter) write(text []byte) error {
	if !t.started {
		t.started = true
		text = append([]byte(t.start), bytes.TrimPrefix(text, []byte(t.separator))...)
	}
	_, err := t.w.Write(text)
	return err
}

func (t *textWriter) Close() error { return t.write([]byte(t.end)) }

type textBatch struct {
	syntax
	writer *textWriter
	text   []byte
	row    Row
	slots  bool
	room   int // enough for a row without its key, module and source

	types     [parser.NumTypes]snippet
	encodings [parser.NumEncodings]snippet
	ending    snippet
	source    []byte
	module    []byte
}

func (b *textBatch) Add(e *parser.Entry) bool {
	b.row.Set(e, b.slots)
	text, n := b.withRoom(b.text)
	for i := range b.fields {
		f := &b.fields[i]
		n += f.before.put(text[n:])
		switch v := b.row[f.column]; {
		case v == Null:
			n += b.null.put(text[n:])
		case f.column.Kind() == Integer:
			n += putInteger(text[n:], v)
		case f.column == Key:
			text, n = b.withRoom(b.appendText(text[:n], e.Key))
		case f.column == Type:
			n += b.types[e.Type].put(text[n:])
		case f.column == Encoding && e.Type != parser.Module:
			n += b.encodings[e.Encoding].put(text[n:])
		case f.column == Encoding:
			b.module = append(b.module[:0], e.Module...)
			text, n = b.withRoom(b.appendText(text[:n], b.module))
		case f.column == Source:
			text, n = b.withRoom(append(text[:n], b.source...))
		case b.pythonTimes:
			n += putPythonTime(text[n:], v)
		case b.quotesTimes:
			end := n + 1 + putTime(text[n+1:], v)
			text[n], text[end], n = '"', '"', end+1
		default:
			n += putTime(text[n:], v)
		}
	}
	b.text = text[:n+b.ending.put(text[n:])]
	return n > fullBatch
}

// withRoom extends text by room for the rest of a row, and returns where that begins.
func (b *textBatch) withRoom(text []byte) ([]byte, int) {
	n := len(text)
	if cap(text)-n < b.room {
		text = slices.Grow(text, b.room+min(n, fullBatch))
	}
	return text[:cap(text)], n
}

func (b *textBatch) Flush() error {
	if len(b.text) == 0 {
		return nil
	}
	err := b.writer.write(b.text)
	b.text = b.text[:0]
	return err
}
