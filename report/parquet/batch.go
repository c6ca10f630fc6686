package parquet

import (
	"slices"

	pq "github.com/parquet-go/parquet-go"

	"github.com/rdblens/rdblens/parser"
	"github.com/rdblens/rdblens/report"
)

type batch struct {
	writer         *writer
	added          rows
	row            report.Row
	numbers, texts []report.Column
	slots          bool

	types     [parser.NumTypes]*pq.Value
	encodings [parser.NumEncodings]*pq.Value
	modules   map[string]*pq.Value
	source    *pq.Value
}

func newBatch(w *writer, d report.Dump) *batch {
	b := &batch{
		writer: w, row: report.NewRow(d), slots: slices.Contains(w.columns, report.Slot),
		modules: map[string]*pq.Value{}, source: newLabel(d.Name),
	}
	for _, c := range w.columns {
		if c.Kind() == report.Text {
			b.texts = append(b.texts, c)
		} else {
			b.numbers = append(b.numbers, c)
		}
	}
	for t := range parser.NumTypes {
		b.types[t] = newLabel(t.String())
	}
	for e := range parser.NumEncodings {
		b.encodings[e] = newLabel(e.String())
	}
	return b
}

func (b *batch) Add(e *parser.Entry) bool {
	r := &b.added
	b.row.Set(e, b.slots)
	for _, c := range b.numbers {
		r.numbers[c] = append(r.numbers[c], b.row[c])
	}
	for _, c := range b.texts {
		if c == report.Key {
			r.keys = report.AppendKey(r.keys, e.Key)
		} else {
			r.labels[c] = append(r.labels[c], b.label(c, e))
		}
	}
	r.keyEnds = append(r.keyEnds, len(r.keys))
	return r.size() >= chunkSize
}

func (b *batch) label(c report.Column, e *parser.Entry) *pq.Value {
	switch {
	case c == report.Type:
		return b.types[e.Type]
	case c == report.Source:
		return b.source
	case e.Type == parser.Module:
		if b.modules[e.Module] == nil {
			b.modules[e.Module] = newLabel(e.Module)
		}
		return b.modules[e.Module]
	}
	return b.encodings[e.Encoding]
}

func (b *batch) Flush() error {
	defer b.added.reset()
	clear(b.modules) // a dump may name any number of them
	return b.writer.gather(&b.added)
}

func newLabel(text string) *pq.Value {
	return new(pq.ByteArrayValue(report.AppendKey(nil, []byte(text))))
}
