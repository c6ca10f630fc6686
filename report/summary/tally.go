package summary

import (
	"github.com/rdblens/rdblens/parser"
	"github.com/rdblens/rdblens/parser/memory"
)

// A server's default limits for the compact encodings.
const (
	compactValue       = 64
	compactHashEntries = 512
	compactEntries     = 128
)

const (
	longestCompactable = 4096 // an element worth raising the limit for
	leastCompressible  = 512  // bytes in a value
	coldAfter          = 7 * day
)

// A tally counts some keys, and those among them that a fix would shrink.
type tally struct {
	Count
	heap, elements    int64
	noTTL, cold       Count
	coldIfOwn         Count  // see sharing
	types             uint32 // a bit for each
	greatest          int64  // size
	shortest, longest int    // names
	tiny              tinyStrings
	fixable           *fixables // nil until needed
}

// tinyStrings counts the strings that could be fields of a compact hash.
type tinyStrings struct {
	Count
	heap, names, values, packedValues int64
}

type fixables struct {
	// By the place of the type in compactable.
	longElement, shrunken [len(compactable)]fixable
	compressible, lists   fixable
}

var compactable = [...]parser.Type{parser.Hash, parser.Set, parser.SortedSet}

// A fixable counts keys, and what a fix would save.
type fixable struct {
	Count
	saving  int64
	longest int64 // element
	// The bytes that the dump holds as LZF, before and after.
	plain, compressed int64
}

func (f *fixable) add(e *parser.Entry, saving int64) {
	if saving > 0 {
		f.merge(fixable{Count{1, e.Size}, saving, e.Largest, e.Uncompressed, e.Compressed})
	}
}

func (f *fixable) merge(other fixable) {
	f.Count.add(other.Count)
	f.saving += other.saving
	f.longest = max(f.longest, other.longest)
	f.plain += other.plain
	f.compressed += other.compressed
}

func (t *tally) add(e *parser.Entry, nameBytes int, d *openDump) {
	one := Count{1, e.Size}
	if t.Keys == 0 {
		t.shortest = nameBytes
	}
	t.Count.add(one)
	t.heap += e.Heap
	t.elements += e.Elements
	t.types |= 1 << (e.Type & 31)
	t.greatest, t.shortest, t.longest = max(t.greatest, e.Size), min(t.shortest, nameBytes), max(t.longest, nameBytes)
	if e.Idle >= coldAfter && d.sharing.doubts(e) {
		t.coldIfOwn.add(one)
	} else if e.Idle >= coldAfter {
		t.cold.add(one)
	}
	if !e.Expires {
		t.noTTL.add(one)
	}
	switch {
	case e.Type != parser.String || e.Elements >= leastCompressible:
		t.addFixable(e, memory.Key{Len: int64(nameBytes), Expires: e.Expires}, d.Model)
	case !e.Expires && e.Elements <= compactValue:
		packed := e.Elements + 2
		if e.Encoding == parser.Int {
			packed = packedInteger(e.Elements)
		}
		t.tiny.merge(tinyStrings{one, e.Heap, int64(nameBytes), e.Elements, packed})
	}
}

func (t *tinyStrings) merge(other tinyStrings) {
	t.add(other.Count)
	t.heap += other.heap
	t.names += other.names
	t.values += other.values
	t.packedValues += other.packedValues
}

// packedInteger is the bytes that a listpack takes for most numbers of so many digits.
func packedInteger(digits int64) int64 {
	return int64("\x02\x02\x02\x03\x04\x05\x05\x05\x06\x06\x0a"[min(digits, 10)])
}

func (t *tally) fixables() *fixables {
	if t.fixable == nil {
		t.fixable = new(fixables)
	}
	return t.fixable
}

func (t *tally) addFixable(e *parser.Entry, k memory.Key, m *memory.Model) {
	if (e.Encoding == parser.Hashtable || e.Encoding == parser.Skiplist) && t.addCompactable(e, k, m) {
		return
	}
	saved := e.Uncompressed - e.Compressed
	if e.Largest < leastCompressible && e.Type != parser.List || 2*saved < e.Uncompressed || 4*saved < e.Heap {
		return
	}
	switch {
	case e.Type == parser.String:
		after, _ := m.String(k, e.Compressed)
		t.fixables().compressible.add(e, e.Heap-after.Heap)
	case e.Type == parser.Hash && e.Encoding == parser.Hashtable:
		t.fixables().compressible.add(e, saved)
	case e.Encoding == parser.Quicklist && e.Uncompressed > 8*listNode:
		// The node at each end stays as it is.
		t.fixables().lists.add(e, int64(float64(saved)*(1-2*listNode/float64(e.Uncompressed))))
	}
}

const listNode = 8 << 10 // bytes, by default

// addCompactable takes a table or skiplist that has few enough elements for a listpack.
func (t *tally) addCompactable(e *parser.Entry, k memory.Key, m *memory.Model) bool {
	// A listpack holds an element much as a dump does, numbers too, with one byte more.
	// A score takes 8 bytes in a dump, and from 2 to about 20 in a listpack.
	const header, scoreSaving = 6, 2
	place, entries, most := 0, e.Elements, int64(compactEntries)
	blob := header + e.Serialized - e.Compressed + e.Uncompressed + e.LongElements
	switch e.Type {
	case parser.Hash:
		entries, most = 2*e.Elements, compactHashEntries
	case parser.Set:
		place = 1
	case parser.SortedSet:
		place, blob = 2, blob-scoreSaving*e.Elements
	}
	packsSets := m.ListIsPacked(0) // both came with Redis 7.2
	if e.Elements > most || e.FieldTTLs > 0 || e.Type == parser.Set && !packsSets {
		return false
	}
	saving := e.Heap - m.Packed(k, blob+entries).Heap
	switch {
	case e.LongElements == 0:
		// It grew on the server, by at least the one element that made it a table.
		t.fixables().shrunken[place].add(e, saving+m.Unsettled(e.Elements+1))
	case e.Largest <= longestCompactable && e.LongElements <= max(2, e.Elements/10) && 10*saving >= e.Heap:
		t.fixables().longElement[place].add(e, saving)
	default:
		return false
	}
	return true
}

func (t *tally) merge(other *tally) {
	if other.Keys == 0 {
		return
	}
	if t.Keys == 0 {
		t.shortest = other.shortest
	}
	t.Count.add(other.Count)
	t.heap += other.heap
	t.elements += other.elements
	t.noTTL.add(other.noTTL)
	t.cold.add(other.cold)
	t.coldIfOwn.add(other.coldIfOwn)
	t.types |= other.types
	t.greatest, t.shortest, t.longest = max(t.greatest, other.greatest), min(t.shortest, other.shortest), max(t.longest, other.longest)
	t.tiny.merge(other.tiny)
	if from := other.fixable; from != nil {
		to := t.fixables()
		for i := range compactable {
			to.longElement[i].merge(from.longElement[i])
			to.shrunken[i].merge(from.shrunken[i])
		}
		to.compressible.merge(from.compressible)
		to.lists.merge(from.lists)
	}
}
