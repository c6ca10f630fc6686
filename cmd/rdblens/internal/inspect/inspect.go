// Package inspect says why one key is big: its largest elements, the spread of
// their sizes, its field TTLs and a stream's backlog. Its memory does not grow
// with the key.
package inspect

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/rdblens/rdblens/parser"
	"github.com/rdblens/rdblens/report"
)

const (
	// MaxTop is the most elements that can be listed.
	MaxTop = 10000

	keptBytes = 256    // of a name or a value
	maxGroups = 100    // listed for a stream
	maxListed = 200000 // keys, elements, groups and consumers in all
)

// Options say which key is wanted, and how much of it.
type Options struct {
	Key       []byte
	Databases []int64 // all if empty
	Top       int     // how many elements to list, and how many consumers of a group
	Values    bool    // keep the start of each listed value
}

// An Inspection gathers the keys of one name from dump after dump.
type Inspection struct {
	options Options
	keys    []*key
	listed  int
	near    *nearMiss
	several bool
}

// A nearMiss is a key that may have been meant.
type nearMiss struct {
	name     []byte
	database int64
}

// New returns an Inspection that has seen no dump.
func New(o Options) *Inspection { return &Inspection{options: o} }

// Add reads a dump to its end. several says that it may be one of many, so that
// the output names it.
func (in *Inspection) Add(d report.Dump, several bool) error {
	in.several = in.several || several
	return d.Scan(func(flush func()) parser.Visitor {
		w := &walk{options: &in.options}
		var near *nearMiss
		var found *key
		v := w.visitor()
		v.Key = func(e *parser.Entry) parser.Want {
			if in.options.wants(e) {
				w.open(e, d)
				return parser.Elements
			}
			if near == nil && resembles(e.Key, in.options.Key) {
				near = &nearMiss{bytes.Clone(e.Key), e.Database}
			}
			return parser.Nothing
		}
		v.Entry = func(e *parser.Entry) {
			found = w.close(e)
			flush()
		}
		v.Flush = func() error {
			if in.near == nil {
				in.near = near
			}
			k := found
			found = nil
			return in.keep(k)
		}
		return v
	})
}

func (o *Options) wants(e *parser.Entry) bool {
	return bytes.Equal(e.Key, o.Key) && (len(o.Databases) == 0 || slices.Contains(o.Databases, e.Database))
}

func resembles(name, wanted []byte) bool {
	return bytes.EqualFold(bytes.TrimSpace(name), bytes.TrimSpace(wanted))
}

func (in *Inspection) keep(k *key) error {
	if k == nil {
		return nil
	}
	in.keys = append(in.keys, k)
	in.listed += 10 + len(k.Largest) // a key weighs about as much as ten elements
	if k.Stream != nil {
		for _, g := range k.Stream.Groups {
			in.listed += 1 + len(g.Consumers)
		}
	}
	if in.listed > maxListed {
		return fmt.Errorf("the key has more than %d elements and consumers to list; choose one database with -n, or lower --top", maxListed)
	}
	return nil
}

// Missing returns nil if the key was found, and otherwise an error that says what to try.
func (in *Inspection) Missing() error {
	if len(in.keys) > 0 {
		return nil
	}
	wanted := spell(in.options.Key)
	switch near := in.near; {
	case near != nil && bytes.Equal(near.name, in.options.Key):
		return fmt.Errorf(`no key "%s" in that database; database %d has one`, wanted, near.database)
	case near != nil:
		return fmt.Errorf(`no key "%s"; did you mean "%s", in database %d?`, wanted, spell(near.name), near.database)
	case bytes.ContainsAny(in.options.Key, "*?"):
		return fmt.Errorf(`no key "%s"; inspect takes an exact name, and rdblens keys --match lists those that fit a pattern`, wanted)
	}
	return fmt.Errorf(`no key "%s"; rdblens keys --match lists names as inspect takes them`, wanted)
}

func spell(name []byte) string { return string(report.AppendKey(nil, name)) }
