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
	start, end string // of the output
	separator  string // begins every row, and is cut from the first
	fields     []field
	rowEnd     string
	null       snippet
	times      timeStyle
	appendText func(dst, text []byte) []byte
}

type timeStyle uint8

const (
	bareTimes timeStyle = iota
	quotedTimes
	pythonTimes // as isoformat has them: no zone, and a fraction of six digits or none
)

type field struct {
	column Column
	before snippet
	small  uint64 // values below this are in the table of numerals; 0 unless the column is an Integer
}

func newField(c Column, before string) field {
	f := field{column: c, before: newSnippet(before)}
	if c.Kind() == Integer {
		f.small = smallLimit
	}
	return f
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

func (s *snippet) put(dst *[snippetRoom]byte) int {
	const half = snippetRoom / 2 // the most that the compiler moves without asking whether the two overlap
	*(*[half]byte)(dst[:]), *(*[half]byte)(dst[half:]) = [half]byte(s.padded[:]), [half]byte(s.padded[half:])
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
		slots:    slices.ContainsFunc(t.fields, func(f field) bool { return f.column == Slot }),
		numerals: sharedNumerals(),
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

	numerals  *numerals
	days      calendar
	types     [parser.NumTypes]snippet
	encodings [parser.NumEncodings]snippet
	ending    snippet
	source    []byte
	module    []byte
}

// A line is room at the end of a batch's text for a row, but for its text of no
// fixed length. No masked index can leave it, so the compiler checks none.
type line [lineMask + snippetRoom]byte

const lineMask = 2<<10 - 1

func (l *line) at(n int) *[snippetRoom]byte { return (*[snippetRoom]byte)(l[n&lineMask:]) }

func (b *textBatch) newLine() *line {
	n := len(b.text)
	if cap(b.text)-n < len(line{}) {
		b.text = slices.Grow(b.text, len(line{})+min(n, fullBatch))
	}
	return (*line)(b.text[n:cap(b.text)])
}

// kept is the text with the first n bytes of its line.
func (b *textBatch) kept(n int) []byte { return b.text[:len(b.text)+n] }

func (b *textBatch) Add(e *parser.Entry) bool {
	b.row.Set(e, b.slots)
	l, n, fields, numerals := b.newLine(), 0, b.fields, b.numerals
	for i := range fields {
		f := &fields[i]
		n += f.before.put(l.at(n))
		v := b.row[f.column%numColumns]
		if uint64(v) < f.small {
			n += numerals.putSmall(l.at(n), v)
			continue
		}
		switch {
		case v == Null:
			n += b.null.put(l.at(n))
		case f.small > 0:
			n += numerals.putInteger(l.at(n), v)
		case f.column == Type:
			n += b.types[e.Type].put(l.at(n))
		case f.column == Encoding && e.Type != parser.Module:
			n += b.encodings[e.Encoding].put(l.at(n))
		case f.column.Kind() == Time:
			n += b.putTime(l, n, v)
		default:
			b.text = b.appendField(b.kept(n), f.column, e)
			l, n = b.newLine(), 0
		}
	}
	b.text = b.kept(n + b.ending.put(l.at(n)))
	return len(b.text) > fullBatch
}

func (b *textBatch) appendField(dst []byte, c Column, e *parser.Entry) []byte {
	switch c {
	case Key:
		return b.appendText(dst, e.Key)
	case Source:
		return append(dst, b.source...)
	}
	b.module = append(b.module[:0], e.Module...)
	return b.appendText(dst, b.module)
}

func (b *textBatch) putTime(l *line, n int, unixMs int64) int {
	if b.times == quotedTimes {
		size := b.numerals.putTime(l.at(n+1), unixMs, &b.days)
		l.at(n)[0], l.at(n + 1 + size)[0] = '"', '"'
		return size + 2
	}
	size := b.numerals.putTime(l.at(n), unixMs, &b.days)
	switch {
	case b.times == bareTimes:
		return size
	case unixMs%1000 == 0:
		return size - len(".000Z")
	}
	size -= len("Z")
	return size + copy(l.at(n + size)[:], "000")
}

func (b *textBatch) Flush() error {
	if len(b.text) == 0 {
		return nil
	}
	err := b.writer.write(b.text)
	b.text = b.text[:0]
	return err
}
