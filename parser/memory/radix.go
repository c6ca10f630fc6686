package memory

// A radix measures a radix tree from its keys, given in order. Only the nodes
// on the path to the last key can still change, so only they are kept.
type radix struct {
	path               []radixNode
	keys, nodes, bytes int64
	lastID             ID
	pointer            int64
	lastName           []byte
}

// A radixNode is the root, or a place where keys branch or one ends.
type radixNode struct {
	depth, children int64
	edge            int64 // bytes on the way to the child counted last
	endsKey         bool
}

func (r *radix) reset(m *Model) {
	r.keys, r.nodes, r.bytes, r.pointer = 0, 0, 0, m.pointer
	r.lastName = r.lastName[:0]
}

func (r *radix) addID(id ID) {
	r.add(id.shared(r.lastID), 16)
	r.lastID = id
}

// addTime adds the low width bytes of ms, big-endian.
func (r *radix) addTime(ms uint64, width int64) {
	id := ID{Ms: ms << (64 - 8*width)}
	r.add(id.shared(r.lastID), width)
	r.lastID = id
}

func (r *radix) addName(name []byte) {
	const longestCompared = 1024 // bounds the path
	shared := 0
	for shared < min(len(name), len(r.lastName)) && name[shared] == r.lastName[shared] {
		shared++
	}
	r.add(int64(shared), int64(len(name)))
	r.lastName = append(r.lastName[:0], name[:min(len(name), longestCompared)]...)
}

// add takes a key of length bytes, the first shared of which the last key has too.
func (r *radix) add(shared, length int64) {
	if r.keys == 0 {
		r.path, shared = append(r.path[:0], radixNode{}), 0
	}
	r.keys++
	parent := r.closeBelow(shared)
	if length <= shared {
		parent.endsKey = true
		return
	}
	r.countRun(parent.edge - 1) // a branch holds only the first byte of each edge
	parent.edge = 0
	r.path = append(r.path, radixNode{depth: length, endsKey: true})
}

// closeBelow counts the nodes deeper than depth, and returns the one at depth.
func (r *radix) closeBelow(depth int64) *radixNode {
	for {
		last := len(r.path) - 1
		node := r.path[last]
		if node.depth <= depth {
			return &r.path[last]
		}
		r.count(node)
		if r.path[last-1].depth < depth {
			r.path[last] = radixNode{depth: depth}
		} else {
			r.path = r.path[:last]
		}
		parent := &r.path[len(r.path)-1]
		parent.children++
		parent.edge = node.depth - parent.depth
	}
}

func (r *radix) count(n radixNode) {
	label, pointers := n.edge, n.children
	if n.children > 1 {
		r.countRun(n.edge - 1)
		label = n.children
	}
	if n.endsKey {
		pointers++
	}
	r.countNode(label, pointers)
}

func (r *radix) countRun(length int64) {
	if length > 0 {
		r.countNode(length, 1)
	}
}

func (r *radix) countNode(label, pointers int64) {
	const header = 4
	r.nodes++
	r.bytes += sizeClass((header+label+r.pointer-1)&^(r.pointer-1) + r.pointer*pointers)
}

// finish sizes the tree and readies r for the next one.
func (r *radix) finish(m *Model) Size {
	root := radixNode{}
	if r.keys > 0 {
		root = *r.closeBelow(0)
	}
	r.count(root)
	size := both(m.tree + r.bytes)
	if !m.measuresTrees {
		size.Usage = 16*r.keys + (4+30*m.pointer)*r.nodes // the server's own guess
	}
	r.reset(m)
	return size
}
