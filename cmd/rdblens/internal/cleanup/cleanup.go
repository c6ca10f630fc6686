// Package cleanup writes a script for redis-cli that deletes chosen keys.
//
// A dump is always older than its server. So a key that was chosen for anything
// but its name is deleted only if the server finds that the reason still holds.
package cleanup

import (
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/rdblens/rdblens/parser"
	"github.com/rdblens/rdblens/report"
)

// Options choose the keys, and how they are deleted.
type Options struct {
	Filter report.Filter
	// Top, unless zero, keeps only so many keys: those greatest in the column By.
	Top int
	By  report.Column
	// Gradual empties big collections in bounded steps before deleting them.
	Gradual bool
}

// Totals describe a script and the dumps behind it.
type Totals struct {
	Keys, Bytes int64 // that the script deletes
	Database    int64 // of those keys
	Blocking    int64 // of those, the big collections that DEL frees in one step
	Candidates  int64 // keys in the databases that the filter allows
	Expired     int64 // keys that match, but were past their expiry and are left out
	Checked     bool  // the server tests each key before deleting it

	Dumps   int
	Oldest  time.Time // when a dump was saved; zero if none says
	Cluster bool
}

// A Script takes one dump after another. What it has written is fit to run only
// once Close has succeeded, so hold it back until then.
type Script struct {
	w       io.Writer
	options Options
	totals  Totals
	spared  map[string]bool // the patterns of Exclude that some key has matched
	top     report.Writer   // nil without Options.Top
}

// New returns a Script that writes to w, or a Refusal.
func New(w io.Writer, o Options) (*Script, error) {
	if err := o.check(); err != nil {
		return nil, err
	}
	s := &Script{w: w, options: o, totals: Totals{Checked: o.byState()}, spared: map[string]bool{}}
	if o.Top > 0 {
		s.top = report.NewTop(&winners{script: s}, o.Top, o.By)
	}
	return s, nil
}

// Add reads a dump to its end.
func (s *Script) Add(d report.Dump) error {
	if err := s.options.checkDump(d.Header); err != nil {
		return err
	}
	t := &s.totals
	t.Dumps++
	t.Cluster = t.Cluster || d.Header.Cluster
	if saved := d.Header.Created; !saved.IsZero() && (t.Oldest.IsZero() || saved.Before(t.Oldest)) {
		t.Oldest = saved
	}
	return d.Scan(func(flush func()) parser.Visitor {
		if s.top != nil {
			return s.choosing(d.Header, visitor(s.top.NewBatch(d), flush))
		}
		b := s.newBatch(d.Header)
		v := visitor(b, flush)
		if s.options.Gradual {
			b.steps = newSteps(b, &v, flush)
		}
		return s.choosing(d.Header, v)
	})
}

func visitor(b report.Batch, flush func()) parser.Visitor {
	return parser.Visitor{
		Key: func(*parser.Entry) parser.Want { return parser.Measures },
		Entry: func(e *parser.Entry) {
			if b.Add(e) {
				flush()
			}
		},
		Flush: b.Flush,
	}
}

// choosing shows v the keys to delete, and counts the others.
func (s *Script) choosing(h parser.Header, v parser.Visitor) parser.Visitor {
	return s.surveying(s.options.Filter.Apply(h, s.withoutExpired(h, v)))
}

// withoutExpired keeps from v what is gone from the server, where its name could only hit a new key.
func (s *Script) withoutExpired(h parser.Header, inner parser.Visitor) parser.Visitor {
	var expired int64
	v, savedMs := inner, h.Created.UnixMilli()
	v.Key = func(e *parser.Entry) parser.Want {
		if e.ExpiredAt(savedMs) {
			return parser.Measures
		}
		return inner.Key(e)
	}
	v.Entry = func(e *parser.Entry) {
		if e.ExpiredAt(savedMs) {
			expired++
		} else {
			inner.Entry(e)
		}
	}
	v.Flush = func() error {
		s.totals.Expired, expired = s.totals.Expired+expired, 0
		return inner.Flush()
	}
	return v
}

// surveying counts the candidates, and notes which patterns of Exclude spare a key.
func (s *Script) surveying(inner parser.Visitor) parser.Visitor {
	var candidates int64
	v, filter := inner, &s.options.Filter
	matched := make([]bool, len(filter.Exclude))
	v.Key = func(e *parser.Entry) parser.Want {
		if len(filter.Databases) == 0 || slices.Contains(filter.Databases, e.Database) {
			candidates++
		}
		for i, glob := range filter.Exclude {
			matched[i] = matched[i] || glob.Match(e.Key)
		}
		return inner.Key(e)
	}
	v.Flush = func() error {
		s.totals.Candidates, candidates = s.totals.Candidates+candidates, 0
		for i, glob := range filter.Exclude {
			if matched[i] {
				s.spared[glob.String()] = true
			}
		}
		return inner.Flush()
	}
	return v
}

// Close completes the script, or returns a Refusal.
func (s *Script) Close() (Totals, error) {
	if s.top != nil {
		if err := s.top.Close(); err != nil {
			return Totals{}, err
		}
	}
	return s.totals, s.checkExclusions()
}

// fullBatch is how much text a worker gathers before it waits to write.
const fullBatch = 1 << 20

// A batch is one worker's share of a script.
type batch struct {
	*commands
	script *Script
	steps  *steps // nil unless gradual
	text   []byte
	added  Totals
	err    error
}

func (s *Script) newBatch(h parser.Header) *batch {
	return &batch{commands: newCommands(&s.options, h), script: s}
}

func (b *batch) Add(e *parser.Entry) bool {
	if b.err == nil {
		b.err = b.checkKey(e)
	}
	one := Totals{Keys: 1, Bytes: e.Size, Database: e.Database}
	if b.steps != nil {
		b.steps.end(e)
	} else if !b.server.unlink && isBigCollection(e) {
		one.Blocking = 1
	}
	if b.err == nil {
		b.err = b.added.add(one)
	}
	b.text = append(b.begin(b.text, b.server.delete(), e), '\n')
	return len(b.text) > fullBatch
}

func (b *batch) Flush() error {
	if b.err != nil || len(b.text) == 0 {
		return b.err
	}
	if err := b.script.totals.add(b.added); err != nil {
		return err
	}
	_, err := b.script.w.Write(b.text)
	b.text, b.added = b.text[:0], Totals{}
	return err
}

// add counts more keys, which must be in the database of the earlier ones.
func (t *Totals) add(more Totals) error {
	switch {
	case more.Keys == 0:
		return nil
	case t.Keys > 0 && t.Database != more.Database:
		return Refusal(fmt.Sprintf("keys match in databases %d and %d, but a script covers one; choose it with -n",
			t.Database, more.Database))
	}
	t.Database = more.Database
	t.Keys += more.Keys
	t.Bytes += more.Bytes
	t.Blocking += more.Blocking
	return nil
}
