// Package values writes what the keys of dumps hold, in the formats of
// redis-rdb-tools. Values are formatted on every core, and stream in flat memory.
package values

import (
	"bufio"
	"errors"
	"io"
	"slices"

	"github.com/rdblens/rdblens/parser"
	"github.com/rdblens/rdblens/report"
)

// fullBatch is how much text a worker gathers before it waits to write.
const fullBatch = 2 << 20

// An Exporter writes one dump after another in one format.
type Exporter struct {
	format
	out     *bufio.Writer
	omitted Omitted

	started  bool  // some database has begun
	database int64 // the one being written, or noDatabase
	fresh    bool  // no key has been written since the separator was last needless
}

const noDatabase = -1

// A format is what differs between exporters.
type format struct {
	newVisitor func(*batch, parser.Header) parser.Visitor
	// separator begins every key's text, and is cut from the first.
	separator string
	// These may be nil.
	enter     func(database int64) // begins a database
	afterDump func(*parser.Reader) error
	end       func()

	emptyDatabases bool // are entered too
}

// Omitted is what dumps held and a format did not carry.
type Omitted struct {
	Streams    int64 // written without their entries
	Modules    int64 // keys written without their values
	Expired    int64 // keys that a change of expiries would have brought back
	Expiries   int64 // of Dragonfly's set members, and those that KeyDB's EXPIREMEMBER gave
	Functions  int64 // libraries
	ModuleData bool  // see parser.Reader.HasModuleData
}

func newExporter(w io.Writer) *Exporter { return &Exporter{out: bufio.NewWriter(w), fresh: true} }

// Export reads r to its end, and writes the keys that pass filter, which may be
// nil. A value is written before its size is known, so filter may not ask about size.
func (x *Exporter) Export(r *parser.Reader, filter *report.Filter) error {
	if filter != nil && (filter.MinSize > 0 || filter.MinElements > 0 || filter.Big != nil) {
		return errors.New("values cannot be chosen by size")
	}
	if err := filter.Check(r.Header); err != nil {
		return err
	}
	x.database = noDatabase
	var batches []*batch
	err := r.Scan(func(flush func()) parser.Visitor {
		b := &batch{exporter: x, flush: flush, database: noDatabase, limit: shortText}
		batches = append(batches, b)
		return b.visitor(filter.Apply(r.Header, x.newVisitor(b, r.Header)))
	})
	for _, b := range batches {
		for _, s := range b.spools {
			s.close()
		}
	}
	if err == nil && x.afterDump != nil {
		err = x.afterDump(r)
	}
	if flushErr := x.out.Flush(); err == nil {
		err = flushErr
	}
	return err
}

// Close completes the output. It does not close the io.Writer beneath.
func (x *Exporter) Close() error {
	if x.end != nil {
		x.end()
	}
	return x.out.Flush()
}

// Omitted says what the dumps so far have lost on their way out.
func (x *Exporter) Omitted() Omitted { return x.omitted }

// put needs no check: out keeps its first error for Flush.
func (x *Exporter) put(text string) { _, _ = x.out.WriteString(text) }

// write adds what depends on earlier blocks, which a worker cannot know, to text of one database.
func (x *Exporter) write(database int64, text []byte) error {
	if x.enter != nil && database != x.database && (len(text) > 0 || x.emptyDatabases) {
		x.enter(database)
		x.started, x.database, x.fresh = true, database, true
	}
	if x.fresh && len(text) > 0 {
		text, x.fresh = text[len(x.separator):], false
	}
	_, err := x.out.Write(text)
	return err
}

// A batch is one worker's text that has yet to be written.
type batch struct {
	text     []byte
	limit    int // of text, before spill acts
	runs     []run
	database int64 // of the last run
	omitted  Omitted
	err      error

	exporter *Exporter
	flush    func()
	spools   []*spool
	_        apart
}

// apart keeps one worker's state off the cache lines of the next's.
type apart [64]byte

// A run is the text of one database. It lasts until the next begins.
type run struct {
	database int64
	start    int
}

// visitor completes v, and notes the database of every key, chosen or not.
func (b *batch) visitor(v parser.Visitor) parser.Visitor {
	key := v.Key
	v.Key = func(e *parser.Entry) parser.Want {
		if e.Database != b.database || len(b.runs) == 0 {
			b.database = e.Database
			b.runs = append(b.runs, run{e.Database, len(b.text)})
		}
		b.spill()
		return key(e)
	}
	v.Flush = b.write
	return v
}

func (b *batch) put(text string) {
	if len(text) == 3 { // as nearly all of JSON's punctuation is, and this takes no call
		b.text = append(b.text, text[0], text[1], text[2])
	} else {
		b.text = append(b.text, text...)
	}
}

// spill writes the text if there is much of it.
func (b *batch) spill() {
	if len(b.text) > b.limit {
		b.makeRoom()
	}
}

// makeRoom first grows the text to its full size in one step. Many steps would
// leave several times as much garbage, and starting there would slow a small dump.
func (b *batch) makeRoom() {
	if b.limit < fullBatch {
		b.text, b.limit = slices.Grow(b.text, fullBatch+parser.MaxPiece), fullBatch
		return
	}
	b.flush()
	b.runs = append(b.runs, run{b.database, 0})
}

// check ends the scan if err is not nil, and then does not return.
func (b *batch) check(err error) {
	if err != nil {
		b.err = err
		b.flush()
	}
}

func (b *batch) write() error {
	x := b.exporter
	for i, r := range b.runs {
		end := len(b.text)
		if i+1 < len(b.runs) {
			end = b.runs[i+1].start
		}
		if err := x.write(r.database, b.text[r.start:end]); err != nil {
			return err
		}
	}
	x.omitted.Streams += b.omitted.Streams
	x.omitted.Modules += b.omitted.Modules
	x.omitted.Expired += b.omitted.Expired
	x.omitted.Expiries += b.omitted.Expiries
	b.text, b.runs, b.omitted = b.text[:0], b.runs[:0], Omitted{}
	return b.err
}
