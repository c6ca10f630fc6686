// Package parquet writes the keys of dumps as a Parquet file.
//
// It keeps to what every warehouse reads: a flat schema of signed 64-bit
// integers, UTF-8 strings and millisecond UTC timestamps, in version 1 pages,
// plain or dictionary-encoded, and compressed with Snappy.
package parquet

import (
	"io"

	pq "github.com/parquet-go/parquet-go"
	"golang.org/x/sync/errgroup"

	"github.com/rdblens/rdblens/report"
)

// Sizes are of rows before encoding, as counted by [rows.size].
const (
	chunkSize    = 2 << 20  // rows are handed to the column encoders this many bytes at a time
	rowGroupSize = 64 << 20 // a row group is held in memory, compressed, until it is whole
)

// A Constant is a further text column that has the same value in every row.
// The value is spelled as a key is.
type Constant struct {
	Name, Value string
}

// NewWriter returns a Writer of the columns and then the constants, whose names must all differ.
// It writes to w only during calls of Flush and Close, so it can be dropped after an error.
func NewWriter(w io.Writer, columns []report.Column, constants ...Constant) report.Writer {
	return &writer{
		file: pq.NewWriter(w, newSchema(columns, constants),
			pq.Compression(&pq.Snappy),
			pq.DataPageVersion(1),
			pq.DictionaryMaxBytes(256<<10),
			pq.DataPageStatistics(false),
			pq.SkipPageBounds(report.Key.Name()), // in file order they exclude nothing, and a key can be huge
		),
		columns:   columns,
		constants: constants,
	}
}

// A writer gathers one chunk of rows while the columns of the last are encoded,
// each on a core of its own. Where chunks end depends on the rows alone.
type writer struct {
	file      *pq.Writer
	columns   []report.Column
	constants []Constant

	gathering, encoding rows
	encoders            errgroup.Group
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
	if err := w.encoders.Wait(); err != nil {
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
	for i, to := range w.file.ColumnWriters() {
		w.encoders.Go(func() error {
			if i < len(w.columns) {
				return w.encoding.encode(to, w.columns[i])
			}
			return encodeConstant(to, w.constants[i-len(w.columns)].Value, w.encoding.len())
		})
	}
	return nil
}

func (w *writer) Close() error {
	if err := w.encode(); err != nil {
		return err
	}
	if err := w.encoders.Wait(); err != nil {
		return err
	}
	return w.file.Close()
}
