package summary

import (
	"github.com/rdblens/rdblens/parser"
	"github.com/rdblens/rdblens/parser/memory"
)

// Until maxmemory is set, older servers keep one object for all the keys that
// hold the same small integer, and so one idle time or LFU counter. A dump does
// not record that setting. So the use of such keys is counted apart as doubtful,
// and believed only if two of them with the same value differ in it.

// sharing is what a dump's keys of small integers have shown so far.
type sharing struct {
	limit     int64 // of the values that may be shared
	values    []holders
	disproved bool
}

// holders are the keys that have one value.
type holders struct {
	keys, use int64    // the use is that of the first
	noted     *keptKey // one of them, if they have LFU counters
}

// A holding is one key's value, and its idle time or counter.
type holding struct{ value, use int64 }

func newSharing(h parser.Header) sharing {
	if !h.LRU && !h.LFU {
		return sharing{}
	}
	server := h.Origin()
	server.Evicts = false
	return sharing{limit: memory.For(server).SharedIntegers()}
}

// doubts reports whether e's idle time or counter may not be its own.
func (s *sharing) doubts(e *parser.Entry) bool {
	return e.Encoding == parser.Int && uint64(e.Integer) < uint64(s.limit)
}

func (s *sharing) add(h holding) {
	if s.values == nil {
		s.values = make([]holders, s.limit)
	}
	of := &s.values[h.value]
	if of.keys++; of.keys == 1 {
		of.use = h.use
	}
	s.disproved = s.disproved || of.use != h.use
}

func (s *sharing) note(k *keptKey) {
	if of := &s.values[k.Integer]; of.noted == nil && k.LFU >= 0 {
		of.noted = new(keptKey)
		of.noted.set(k)
	}
}

// settleSharing believes or drops what was doubtful in the dump that has just ended.
func (w *Writer) settleSharing() {
	s := &w.dump.sharing
	if s.values == nil {
		return
	}
	if s.disproved {
		w.totals.use.merge(&w.totals.useIfOwn)
		for _, k := range w.lists.hotIfOwn.keys {
			w.lists.hottest.offer(k)
		}
	} else {
		w.sharedUse = true
		for _, of := range s.values {
			if of.keys == 1 && of.noted != nil { // no other key is raising its counter
				w.lists.hottest.offer(of.noted)
			}
		}
	}
	w.lists.hotIfOwn.keys, w.totals.useIfOwn = nil, use{}
	for _, r := range w.rows {
		if s.disproved {
			r.cold.add(r.coldIfOwn)
		}
		r.coldIfOwn = Count{}
	}
}
