package memory

// A Tally holds running sums over the elements of one key. The zero value is
// ready to use.
type Tally struct {
	count    int64
	packable int64 // fields before the first that is too long to pack
	elements Size
	expected float64 // bytes that depend on the server's dice
	expiries sample  // of a hash's fields
	tree     radix   // over those expiries
	array    array
}

// Reset readies t for the next key.
func (t *Tally) Reset() {
	t.count, t.packable, t.elements, t.expected, t.array = 0, 0, Size{}, 0, array{}
	t.expiries.reset()
}

func (t *Tally) add(s Size) {
	t.count++
	t.elements = t.elements.plus(s)
}

// collection adds up a key from its fixed parts and its count elements. Most
// servers multiply the elements' mean by their number, in floating point,
// which now and then loses a byte.
func (m *Model) collection(k Key, fixed, elements Size, count int64) Size {
	head := m.head(k)
	size := head.plus(fixed).plus(elements)
	if m.keepsTotals || count == 0 {
		return size
	}
	base := m.object + fixed.Usage
	if m.keyPlace == inObject {
		base = head.Usage + fixed.Usage
	}
	// The conversion keeps the compiler from fusing the two operations.
	product := float64(float64(elements.Usage) / float64(count) * float64(count))
	size.Usage += int64(float64(base)+product) - base - elements.Usage
	return size
}

// ListIsPacked reports whether a list of this one packed node loads as a plain listpack.
func (m *Model) ListIsPacked(blob int64) bool { return m.packsLists && blob <= 8192 }

// AddListNode adds a quicklist node of blob bytes.
func (m *Model) AddListNode(t *Tally, blob int64) {
	t.add(m.allocation(blob).plus(asked(m.quicklistNode)))
}

// List sizes a quicklist.
func (m *Model) List(k Key, t *Tally) Size {
	return m.collection(k, asked(m.quicklist), t.elements, t.count)
}

// AddListItem adds an item of n bytes to a linked list.
func (m *Model) AddListItem(t *Tally, n int64) {
	t.add(m.separate(n).plus(rounded(3 * m.pointer)).plus(rounded(m.object)))
}

// LinkedList sizes a list as servers before Redis 3.2 held it.
func (m *Model) LinkedList(k Key, t *Tally) Size {
	return m.head(k).plus(rounded(6 * m.pointer)).plus(t.elements)
}

// AddSetMember adds a member of n bytes.
func (m *Model) AddSetMember(t *Tally, n int64) { t.add(m.separate(n)) }

// Set sizes a set in the hashtable encoding.
func (m *Model) Set(k Key, t *Tally) Size {
	fixed, entries := m.hashTable(m.tableOf(t.count), t.count, m.bareSets)
	return m.collection(k, fixed.plus(m.tableMetadata), t.elements.plus(entries), t.count)
}

// The default limits on a packed hash.
const (
	packedFields = 512
	packedLength = 64
)

func (t *Tally) notePackable(field, value int64) {
	if t.packable == t.count && max(field, value) <= packedLength {
		t.packable++
	}
}

// AddHashField adds a field and its value, by their lengths.
func (m *Model) AddHashField(t *Tally, field, value int64) {
	t.notePackable(field, value)
	if m.joinsFields {
		t.add(m.joinedField(0, m.sds(field), field, value))
		return
	}
	name := m.separate(field)
	if m.fieldExpiry > 0 && field >= 1<<8 {
		name = rounded(m.mstr(field))
	}
	t.add(name.plus(m.separate(value)))
}

// AddExpiringField adds a field that has a TTL.
func (m *Model) AddExpiringField(t *Tally, field, value, expiryMs int64) {
	t.notePackable(field, value)
	m.addExpiry(&t.expiries, expiryMs)
	if m.joinsFields {
		t.add(m.joinedField(m.fieldExpiry, m.sds8(field), field, value))
		return
	}
	t.add(rounded(m.fieldExpiry + m.mstr(field)).plus(m.separate(value)))
}

// mstr is sds for the kind of string that can carry an expiry.
func (m *Model) mstr(n int64) int64 {
	if n >= 1<<8 && n < 1<<16 {
		return n + 4
	}
	return m.sds(n)
}

// joinedField is a field that holds its value if the two are small, and else points to it.
func (m *Model) joinedField(expiry, name, field, value int64) Size {
	if whole := expiry + name + value + 4; whole <= 128 {
		return m.allocation(whole)
	}
	return m.allocation(expiry + 8 + m.sds8(field)).plus(m.separate(value))
}

// fieldsForeseen is how many fields a loading server makes a hash's table for.
func (m *Model) fieldsForeseen(t *Tally) int64 {
	switch many, expiring := t.count > packedFields, t.expiries.added > 0; {
	case many && expiring && !m.buckets:
		return 0
	case many || expiring && m.buckets:
		return t.count
	case m.foreseesFields && t.packable <= t.count/2 && t.packable != powerOfTwo(max(t.packable, 4)):
		return t.count // unless the first table, just full, is already being replaced
	}
	// It packs fields until one is too long, and then counts those before that one, or those after it.
	return max(t.packable, t.count-t.packable-1)
}

// Hash sizes a hash in the hashtable encoding.
func (m *Model) Hash(k Key, t *Tally) Size {
	table, stale := m.grownTable(t.count, m.fieldsForeseen(t))
	fixed, entries := m.hashTable(table, t.count, m.bareTables)
	fixed = fixed.plus(m.tableMetadata).plus(m.hashMetadata).plus(uncounted(stale))
	if t.expiries.added > 0 {
		fixed = fixed.plus(m.expiryIndex(t))
	}
	return m.collection(k, fixed, t.elements.plus(entries), t.count)
}
