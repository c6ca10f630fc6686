package report

import (
	"bytes"
	"cmp"
	"slices"
	"sync/atomic"

	"github.com/rdblens/rdblens/parser"
)

// NewTop returns a Writer that keeps the n keys with the greatest values in an
// Integer or Time column, and on Close gives them to w in that order and closes
// it. Ties are in file order, and nulls last.
func NewTop(w Writer, n int, by Column) Writer {
	return &top{w: w, n: n, by: by}
}

type top struct {
	w    Writer
	n    int
	by   Column
	kept []*contender // ties in file order

	// Once n keys are kept, a later key must exceed the least of them.
	bar    atomic.Int64
	barred atomic.Bool
}

type contender struct {
	value int64
	entry parser.Entry
	dump  Dump
}

func (t *top) NewBatch(d Dump) Batch { return &topBatch{top: t, dump: d, row: NewRow(d)} }

// trim drops all but the first n.
func (t *top) trim() {
	slices.SortStableFunc(t.kept, func(a, b *contender) int { return cmp.Compare(b.value, a.value) })
	if len(t.kept) >= t.n {
		t.kept = slices.Delete(t.kept, t.n, len(t.kept))
	}
	if len(t.kept) == t.n && t.n > 0 {
		t.bar.Store(t.kept[t.n-1].value)
		t.barred.Store(true)
	}
}

func (t *top) Close() error {
	t.trim()
	batches := map[Dump]Batch{}
	for i, c := range t.kept {
		if batches[c.dump] == nil {
			batches[c.dump] = t.w.NewBatch(c.dump)
		}
		if b := batches[c.dump]; b.Add(&c.entry) || i+1 == len(t.kept) || t.kept[i+1].dump != c.dump {
			if err := b.Flush(); err != nil {
				return err
			}
		}
	}
	return t.w.Close()
}

type topBatch struct {
	*top
	dump  Dump
	row   Row
	added []*contender
}

func (b *topBatch) Add(e *parser.Entry) bool {
	const mostAdded = 8 << 10
	b.row.Set(e, b.by == Slot)
	value := b.row[b.by]
	if b.barred.Load() && value <= b.bar.Load() {
		return false
	}
	c := &contender{value, *e, b.dump}
	c.entry.Key = bytes.Clone(e.Key)
	b.added = append(b.added, c)
	return len(b.added) == mostAdded
}

func (b *topBatch) Flush() error {
	b.kept = append(b.kept, b.added...)
	b.added = slices.Delete(b.added, 0, len(b.added))
	if len(b.kept)/2 >= b.n {
		b.trim()
	}
	return nil
}
