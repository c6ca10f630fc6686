// Package parquet writes the keys of dumps as a Parquet file.
//
// It keeps to what every warehouse reads: a flat schema of signed 64-bit
// integers, UTF-8 strings and millisecond UTC timestamps, in version 1 pages,
// plain or dictionary-encoded, and compressed with Snappy.
package parquet

import (
	"io"

	"github.com/klauspost/compress/s2"
	pq "github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/compress/snappy"
	"golang.org/x/sync/errgroup"

	"github.com/rdblens/rdblens/report"
)

// Sizes are of rows before compression, as [rows.size] estimates them.
const (
	chunkSize    = 1 << 20  // rows are handed to the column encoders this many bytes at a time
	rowGroupSize = 32 << 20 // a row group is held in memory, compressed, until it is whole
)

// A Constant is a further text column that has the same value in every row.
// The value is spelled as a key is.
type Constant struct {
	Name, Value string
}

// NewWriter returns a Writer of the columns and then the constants, whose names must all differ.
// It writes to w only during calls of Flush and Close, so it can be dropped after an error.
func NewWriter(w io.Writer, columns []report.Column, constants ...Constant) report.Writer {
	options := []pq.WriterOption{
		newSchema(columns, constants),
		pq.Compression(&fastSnappy{}),
		pq.DataPageVersion(1),
		pq.PageBufferSize(128 << 10),
		pq.DictionaryMaxBytes(256 << 10),
		pq.DataPageStatistics(false),
	}
	for _, c := range columns {
		if c.Kind() == report.Text { // in file order its least and greatest exclude little, and a key can be huge
			options = append(options, pq.SkipPageBounds(c.Name()))
		}
	}
	file := pq.NewGenericWriter[any](w, options...)
	to := file.ColumnWriters()
	var encoders []*encoder
	for i, c := range columns {
		encoders = append(encoders, &encoder{to: to[i], convert: converterOf(c)})
	}
	for i, c := range constants {
		encoders = append(encoders, &encoder{to: to[len(columns)+i], convert: repeat(newLabel(c.Value))})
	}
	return &writer{file: file, columns: columns, encoders: encoders, gathering: spare.Get().(*rows), encoding: spare.Get().(*rows)}
}

// fastSnappy writes the same format as the library's codec, which searches harder for matches.
type fastSnappy struct{ snappy.Codec }

func (*fastSnappy) Encode(dst, src []byte) ([]byte, error) { return s2.EncodeSnappy(dst, src), nil }

// A writer gathers one chunk of rows while the columns of the last are encoded,
// each on a core of its own. Where chunks end depends on the rows alone.
type writer struct {
	file     *pq.GenericWriter[any] // fed by column, so rows have no Go type
	columns  []report.Column
	encoders []*encoder

	gathering, encoding *rows
	running             errgroup.Group
	grouped             int // the size of the row group so far
}

func (w *writer) NewBatch(d report.Dump) report.Batch { return newBatch(w, d) }

func (w *writer) gather(added *rows) error {
	for from := 0; from < added.len(); {
		from = w.gathering.fill(added, from, w.columns)
		if w.gathering.size() >= chunkSize {
			if err := w.encode(); err != nil {
				return err
			}
		}
	}
	return nil
}

// encode waits for the last chunk, and starts on the one gathered.
func (w *writer) encode() error {
	if err := w.running.Wait(); err != nil {
		return err
	}
	if w.grouped >= rowGroupSize {
		w.grouped = 0
		if err := w.file.Flush(); err != nil {
			return err
		}
	}
	w.gathering, w.encoding = w.encoding, w.gathering
	w.gathering.reset()
	w.grouped += w.encoding.size()
	for _, e := range w.encoders {
		w.running.Go(func() error { return e.encode(w.encoding) })
	}
	return nil
}

func (w *writer) Close() error {
	if err := w.encode(); err != nil {
		return err
	}
	if err := w.running.Wait(); err != nil {
		return err
	}
	w.encoding.reset()
	spare.Put(w.gathering)
	spare.Put(w.encoding)
	w.gathering, w.encoding = new(rows), new(rows)
	return w.file.Close()
}
