package memory

import "math"

const (
	bucket        = 64 // a cache line
	bucketEntries = 7
)

// A table is the bytes of a hash table, without its header or its elements.
type table struct {
	slots int64 // or buckets
	links int64 // in a dict where the last element of each chain needs no entry
}

// tableOf is the table of n elements, at rest.
func (m *Model) tableOf(n int64) table {
	if uint64(n) < uint64(len(m.tables)) {
		return m.tables[n]
	}
	return m.measureTable(n)
}

func (m *Model) measureTable(n int64) table {
	if m.buckets {
		buckets := powerOfTwo(max((5*n+31)/32, 1))
		return table{slots: bucket * (buckets + overflowBuckets(n, buckets))}
	}
	slots := powerOfTwo(max(n, 4))
	occupied := -float64(slots) * math.Expm1(float64(n)*math.Log1p(-1/float64(slots)))
	return table{m.pointer * slots, int64(math.Round(float64(2*m.pointer) * (float64(n) - occupied)))}
}

// overflowBuckets is how many more buckets n elements are expected to need. A
// full bucket gives up one entry to point to the next.
func overflowBuckets(n, buckets int64) int64 {
	if n <= bucketEntries {
		return 0
	}
	p := 1 / float64(buckets)
	chance := math.Exp(float64(n) * math.Log1p(-p)) // that a bucket gets c elements
	odds, expected := p/(1-p), 0.0
	for c := int64(1); c <= min(n, 32); c++ {
		chance *= odds * float64(n-c+1) / float64(c)
		expected += chance * float64(max(c-2, 0)/(bucketEntries-1))
	}
	return int64(math.Round(expected * float64(buckets)))
}

// hashTable sizes a table of n elements in two parts: the table with its
// header, and what it spends on chaining the elements.
func (m *Model) hashTable(n int64, bare bool) (fixed, entries Size) {
	t := m.tableOf(n)
	fixed = asked(m.table).plus(both(t.slots))
	switch {
	case m.buckets:
		return fixed, Size{}
	case bare:
		return fixed, Size{m.dictEntry * n, t.links}
	}
	return fixed, both(m.dictEntry * n)
}

// Keyspace is the heap taken by one database's own tables, or by one slot's
// where m.SlotTables is true.
func (m *Model) Keyspace(keys, expiring int64) int64 {
	const plainSlotTable = 96 // only the table of keys carries a slot's statistics
	return m.keyTable(keys, m.slotTable) + m.keyTable(expiring, min(m.slotTable, plainSlotTable))
}

func (m *Model) keyTable(n, header int64) int64 {
	if n <= 0 {
		return 0
	}
	t := m.tableOf(n)
	if m.keyPlace == inObject {
		return header + t.slots + t.links
	}
	return header + t.slots
}
