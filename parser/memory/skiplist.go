package memory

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
		t.expected += m.measureSkiplistNode(node)
	}
}

// measureSkiplistNode is the expected size of a node of n bytes and its levels.
// Each further level is a quarter as likely.
func (m *Model) measureSkiplistNode(n int64) float64 {
	const levels = 10 // one node in a million has more
	size := sizeClass(n + 2*m.pointer)
	expected := float64(size)
	for level := int64(1); level < levels; level++ {
		taller := sizeClass(n + 2*m.pointer*(level+1))
		expected += float64(taller-size) / float64(int64(1)<<(2*level))
		size = taller
	}
	return expected
}

// SortedSet sizes a sorted set in the skiplist encoding.
func (m *Model) SortedSet(k Key, t *Tally) Size {
	fixed, entries := m.hashTable(m.tableOf(t.count), t.count, m.bareTables)
	nodes := both(int64(t.expected + 0.5))
	return m.head(k).plus(m.sortedSet).plus(fixed).plus(entries).plus(nodes).plus(t.elements)
}
