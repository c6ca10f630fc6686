package memory

// A Tally holds running sums over the elements of one key. The zero value is
// ready to use.
type Tally struct {
	count    int64
	elements Size
	expected float64 // bytes that depend on the server's dice
	expiring int64
}

// Reset readies t for the next key.
func (t *Tally) Reset() { *t = Tally{} }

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
	base := object + fixed.Usage
	if m.keyInObject {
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
	t.add(m.allocation(blob).plus(both(m.quicklistNode)))
}

// List sizes a quicklist.
func (m *Model) List(k Key, t *Tally) Size {
	return m.collection(k, both(m.quicklist), t.elements, t.count)
}

// AddListItem adds an item of n bytes to a linked list.
func (m *Model) AddListItem(t *Tally, n int64) {
	const node = 24
	t.add(m.separate(n).plus(both(node + object)))
}

// LinkedList sizes a list as servers before Redis 3.2 held it.
func (m *Model) LinkedList(k Key, t *Tally) Size {
	const list = 48
	return m.head(k).plus(both(list)).plus(t.elements)
}

// AddSetMember adds a member of n bytes.
func (m *Model) AddSetMember(t *Tally, n int64) { t.add(m.separate(n)) }

// Set sizes a set in the hashtable encoding.
func (m *Model) Set(k Key, t *Tally) Size {
	return m.collection(k, both(m.table+m.slots(t.count)), t.elements.plus(m.entries(t.count, m.bareSets)), t.count)
}

// AddHashField adds a field and its value, by their lengths.
func (m *Model) AddHashField(t *Tally, field, value int64) {
	if m.joinsFields {
		t.add(m.joinedField(0, m.sds(field), field, value))
		return
	}
	t.add(m.separate(field).plus(m.separate(value)))
}

// AddExpiringField adds a field that has a TTL.
func (m *Model) AddExpiringField(t *Tally, field, value, expiryMs int64) {
	t.expiring++
	if m.joinsFields {
		t.add(m.joinedField(m.fieldExpiry, m.sds8(field), field, value))
		return
	}
	t.add(rounded(m.fieldExpiry + m.sds(field)).plus(m.separate(value)))
}

// joinedField is a field that holds its value if the two are small, and else points to it.
func (m *Model) joinedField(expiry, name, field, value int64) Size {
	if whole := expiry + name + value + 4; whole <= 128 {
		return m.allocation(whole)
	}
	return m.allocation(expiry + 8 + m.sds8(field)).plus(m.separate(value))
}

// Hash sizes a hash in the hashtable encoding.
func (m *Model) Hash(k Key, t *Tally) Size {
	fixed := both(m.table + m.hashMetadata + m.slots(t.count))
	if m.buckets && t.expiring > 1 {
		fixed = fixed.plus(rounded(8 + 8*t.expiring))
	}
	return m.collection(k, fixed, t.elements.plus(m.entries(t.count, m.bareTables)), t.count)
}

// AddSortedSetMember adds a member of n bytes.
func (m *Model) AddSortedSetMember(t *Tally, n int64) {
	node := m.skiplistNode
	if m.memberInNode {
		node += m.sds(n)
		t.count++
	} else {
		t.add(m.separate(n))
	}
	if words := uint64(node+7) / 8; words < uint64(len(m.skiplistNodes)) {
		t.expected += m.skiplistNodes[words]
	} else {
		t.expected += measureSkiplistNode(node)
	}
}

// measureSkiplistNode is the expected size of a node of n bytes and its levels.
// Each further level is a quarter as likely.
func measureSkiplistNode(n int64) float64 {
	const level = 16
	expected, chance := 0.0, 0.75
	for levels := int64(1); levels < 10; levels++ {
		expected += float64(chance * float64(sizeClass(n+level*levels)))
		chance /= 4
	}
	return expected + float64(chance/0.75*float64(sizeClass(n+level*10)))
}

// SortedSet sizes a sorted set in the skiplist encoding.
func (m *Model) SortedSet(k Key, t *Tally) Size {
	table := both(m.table + m.slots(t.count) + int64(t.expected+0.5)).plus(m.entries(t.count, m.bareTables))
	return m.head(k).plus(m.sortedSet).plus(table).plus(t.elements)
}

// AddArrayElement adds the element at index. heapLen is its length, or 0 for
// an integer, a float or a short string, which are held inline.
func (m *Model) AddArrayElement(t *Tally, index uint64, heapLen int64) {
	t.add(both(8 + sizeClass(heapLen)))
}

// Array sizes an array.
func (m *Model) Array(k Key, t *Tally) Size { return m.head(k).plus(t.elements) }
