package memory

// A hash with field TTLs has an index of them by time. Its exact shape depends
// on the order of loading, so a large one is taken at its usual fill.

const (
	window      = 8192 // Valkey files expiries by windows of this many milliseconds,
	slice       = 16   // and splits a crowded one no finer than this
	vectorLimit = 127  // fields in one of its vectors
	vectorFill  = 88
	listedHash  = 14 // a hash's share of its database's table of such hashes

	segmentLimit = 16 // fields in one of Redis's segments
	segmentFill  = 11
	indexedHash  = 6 // a hash's share of its database's own such index
)

// OmitsFieldTTLs reports whether DEBUG OBJECT leaves them out of a hash's serialized length.
func (m *Model) OmitsFieldTTLs() bool { return m.omitsFieldTTLs }

func (m *Model) addExpiry(expiries *sample, expiryMs int64) {
	ms := uint64(expiryMs)
	if m.buckets {
		ms -= ms % slice
	}
	expiries.add(ID{Ms: ms}, ms/window)
}

func (m *Model) expiryIndex(t *Tally) Size {
	t.tree.reset(m)
	if m.buckets {
		return both(m.windowIndex(&t.expiries, &t.tree)).plus(uncounted(listedHash))
	}
	const hashExpiry = 32 // the hash's own place in its database's index
	metadata := sizeClass(m.table+hashExpiry) - m.table - m.tableMetadata.Heap
	return uncounted(indexedHash + metadata + m.segmentIndex(&t.expiries, &t.tree))
}

// vector is the bytes of one of Valkey's vectors. A single field needs none.
func vector(fields int64) int64 {
	if fields <= 1 {
		return 0
	}
	return sizeClass(8 + 8*fields)
}

// windowIndex is Valkey's index: a vector, or a radix tree of vectors and, for
// slices too crowded for one, tables.
func (m *Model) windowIndex(expiries *sample, tree *radix) int64 {
	if expiries.added <= vectorLimit {
		return vector(expiries.added)
	}
	var bytes, fields int64
	times := expiries.sorted()
	for i, t := range times {
		ms, count := t.id.Ms, int64(t.count)
		if count > vectorLimit {
			table, stale := m.grownBuckets(count, vectorLimit) // no lookup of a field settles it
			bytes += m.table + table.slots + stale
			tree.addTime(ms+slice, 8)
		} else {
			fields += count
		}
		if fields == 0 || i+1 < len(times) && times[i+1].id.Ms/window == ms/window {
			continue
		}
		vectors := int64(1)
		if fields > vectorLimit {
			vectors = max(fields/vectorFill, 2)
		}
		bytes += vectors * vector(fields/vectors)
		for before := vectors - 1; before >= 0; before-- {
			tree.addTime(ms-ms%window+window-uint64(before*window/vectors), 8)
		}
		fields = 0
	}
	return expiries.scale(bytes + tree.finish(m).Heap)
}

// segmentIndex is Redis's index: a list through the fields themselves, or a
// radix tree of such lists.
func (m *Model) segmentIndex(expiries *sample, tree *radix) int64 {
	const firstSegment, nextSegment = 16, 24
	if expiries.added <= segmentLimit {
		return 0
	}
	var bytes int64
	fields := int64(segmentFill)
	for _, t := range expiries.sorted() {
		count := int64(t.count)
		if fields >= segmentFill || fields+count > segmentLimit {
			tree.addTime(t.id.Ms, 6)
			bytes += firstSegment + nextSegment*((count-1)/segmentLimit)
			fields = 0
		}
		fields += count
	}
	return expiries.scale(bytes + tree.finish(m).Heap + m.pointer)
}
