package memory

import "math"

const (
	bucket        = 64 // a cache line
	bucketEntries = 7
	link          = 16 // a chain entry with no value
)

// slots is the slots or buckets of a table of n elements.
func (m *Model) slots(n int64) int64 {
	if uint64(n) < uint64(len(m.tables)) {
		return m.tables[n].Heap
	}
	return m.measureTable(n)
}

func (m *Model) measureTable(n int64) int64 {
	if !m.buckets {
		return 8 * powerOfTwo(max(n, 4))
	}
	buckets := powerOfTwo(max((5*n+31)/32, 1))
	return bucket * (buckets + overflowBuckets(n, buckets))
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
	return int64(expected*float64(buckets) + 0.5)
}

// links is the chain entries of a dict whose slots point straight at their
// last element.
func (m *Model) links(n int64) int64 {
	if uint64(n) < uint64(len(m.bareTable)) {
		return m.bareTable[n]
	}
	return measureLinks(n)
}

func measureLinks(n int64) int64 {
	slots := float64(powerOfTwo(max(n, 4)))
	occupied := -slots * math.Expm1(float64(n)*math.Log1p(-1/slots))
	return int64(link*(float64(n)-occupied) + 0.5)
}

// entries is what a table of n elements spends on chaining them.
func (m *Model) entries(n int64, bare bool) Size {
	switch {
	case m.buckets:
		return Size{}
	case bare:
		return Size{dictEntry * n, m.links(n)}
	}
	return both(dictEntry * n)
}

// Keyspace is the heap taken by one database's own tables, or by one slot's
// where m.SlotTables is true.
func (m *Model) Keyspace(keys, expiring int64) int64 {
	var heap int64
	for _, n := range [...]int64{keys, expiring} {
		if n <= 0 {
			continue
		}
		heap += m.slots(n)
		if m.bareTables {
			heap += m.links(n)
		}
	}
	return heap
}
