package report

import (
	"bytes"
	"io"
	"slices"

	"github.com/rdblens/rdblens/parser"
)

// fullBatch is how much text a worker gathers before it waits to write.
const fullBatch = 2 << 20

// A syntax is all that differs between the text formats. In each, a comma follows every value but the last.
type syntax struct {
	columns    []Column
	labels     *[numColumns]snippet // what precedes each column's value, if anything does
	start, end string               // of the output
	separator  string               // begins every row, and is cut from the first
	rowEnd     string
	null       string
	times      timeStyle
	appendText func(dst, text []byte) []byte
}

type timeStyle uint8

const (
	bareTimes timeStyle = iota
	quotedTimes
	pythonTimes // as isoformat has them: no zone, and a fraction of six digits or none
)

type textWriter struct {
	syntax
	w       io.Writer
	started bool
}

func (t *textWriter) NewBatch(d Dump) Batch {
	b := &textBatch{
		writer: t, syntax: t.syntax, row: NewRow(d), slots: slices.Contains(t.columns, Slot), numerals: sharedNumerals(),
		nullValue: newWord(t.null + ","), ending: newWord(t.rowEnd), source: t.appendText(nil, []byte(d.Name)),
	}
	for _, c := range t.columns {
		if c.Kind() == Integer {
			b.small[c] = smallLimit
		}
	}
	value := func(name string) snippet { return newSnippet(string(t.appendText(nil, []byte(name))) + ",") }
	for i := range parser.NumTypes {
		b.types[i] = value(i.String())
	}
	for i := range parser.NumEncodings {
		b.encodings[i] = value(i.String())
	}
	return b
}

func (t *textWriter) write(text []byte) error {
	if !t.started {
		t.started = true
		if _, err := io.WriteString(t.w, t.start); err != nil {
			return err
		}
		text = bytes.TrimPrefix(text, []byte(t.separator))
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
	small  [numColumns]uint64 // values below this are in numerals.small; 0 but for integers

	numerals          *numerals
	days              calendar
	nullValue, ending word
	types             [parser.NumTypes]snippet
	encodings         [parser.NumEncodings]snippet
	source, module    []byte
}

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
	l, n, small := b.newLine(), 0, &b.numerals.small
	for _, c := range b.columns {
		c %= numColumns
		if b.labels != nil {
			n = l.putSnippet(n, &b.labels[c])
		}
		switch v := b.row[c]; {
		case uint64(v) < b.small[c]:
			n = l.put(n, small[uint64(v)%smallLimit])
		case v == Null:
			n = l.put(n, b.nullValue)
		case c == Type:
			n = l.putSnippet(n, &b.types[e.Type])
		case c == Encoding && e.Type != parser.Module:
			n = l.putSnippet(n, &b.encodings[e.Encoding])
		case b.small[c] > 0:
			n = b.numerals.putInteger(l, n, v)
		case c.Kind() == Time:
			n = b.putTime(l, n, v)
		default:
			b.text = b.appendField(b.kept(n), c, e)
			l = b.newLine()
			n = l.putByte(0, ',')
		}
	}
	b.text = b.kept(l.put(n-len(","), b.ending))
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
		n = l.putByte(n, '"')
	}
	switch n = b.numerals.putTime(l, n, unixMs, &b.days); {
	case b.times == bareTimes:
		return l.putByte(n, ',')
	case b.times == quotedTimes:
		return l.putByte(l.putByte(n, '"'), ',')
	case unixMs%1000 == 0:
		return l.putByte(n-len(".000Z"), ',')
	}
	return l.put(n-len("Z"), newWord("000,"))
}

func (b *textBatch) Flush() error {
	if len(b.text) == 0 {
		return nil
	}
	err := b.writer.write(b.text)
	if b.text = b.text[:0]; cap(b.text) > 8*fullBatch {
		b.text = nil // or each worker would come to hold room for the longest key
	}
	return err
}
