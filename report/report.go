// Package report turns the keys of dumps into rows, and writes them as CSV or
// JSON. Its subpackages are other kinds of output, most of them a [Writer] too.
package report

import (
	"github.com/rdblens/rdblens/parser"
)

// A Dump is a dump that is ready to be read, and its name for the source column.
type Dump struct {
	Name string
	*parser.Reader
}

// A Writer takes the keys of one dump after another.
type Writer interface {
	// NewBatch is called once for each worker on a dump, never twice at once.
	NewBatch(Dump) Batch
	// Close completes the output. It does not close the io.Writer beneath.
	Close() error
}

// A Batch is one worker's share of a Writer, so that keys are encoded on every core.
type Batch interface {
	// Add runs beside the other batches' calls, and must copy what it keeps of e.
	// It says whether the batch should be flushed before any more is added.
	Add(e *parser.Entry) (full bool)
	// Flush passes on what was added since the last. Of all the batches' Flush
	// calls one runs at a time, in file order.
	Flush() error
}

// Copy reads d to its end, and gives the keys that pass filter, which may be nil, to each writer.
func Copy(d Dump, filter *Filter, writers ...Writer) error {
	if err := filter.Check(d.Header); err != nil {
		return err
	}
	return d.Scan(func(flush func()) parser.Visitor {
		batches := make([]Batch, len(writers))
		for i, w := range writers {
			batches[i] = w.NewBatch(d)
		}
		return filter.Apply(d.Header, parser.Visitor{
			Entry: func(e *parser.Entry) {
				full := false
				for _, b := range batches {
					full = b.Add(e) || full
				}
				if full {
					flush()
				}
			},
			Flush: func() error {
				for _, b := range batches {
					if err := b.Flush(); err != nil {
						return err
					}
				}
				return nil
			},
		})
	})
}
