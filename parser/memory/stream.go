package memory

import (
	"cmp"
	"math/bits"
)

// ID is the id of a stream entry.
type ID struct{ Ms, Seq uint64 }

func (a ID) compare(b ID) int { return cmp.Or(cmp.Compare(a.Ms, b.Ms), cmp.Compare(a.Seq, b.Seq)) }

// shared is how many leading bytes two big-endian ids have in common.
func (a ID) shared(b ID) int64 {
	if a.Ms != b.Ms {
		return int64(bits.LeadingZeros64(a.Ms^b.Ms) / 8)
	}
	return int64(8 + bits.LeadingZeros64(a.Seq^b.Seq)/8)
}

// neighbourhood is the same for ids that are close in a radix tree.
func (a ID) neighbourhood() uint64 {
	if a.Seq < 16 {
		return a.Ms >> 8
	}
	return a.Ms ^ bits.Reverse64(a.Seq>>8)
}

// A Stream sizes a stream from its parts, given in the order of the dump. Call
// Reset before each key.
type Stream struct {
	model *Model
	size  Size

	nodes, groups, producers radix
	pending, consumers       radix // of the current group
	owned                    radix // of the current consumer
	inGroup, inConsumer      bool

	allPending  sample // of every group
	largestList int64  // the most ids that one group has pending
	largestTree Size   // and their tree
	messages    int64  // of the current producer
}

// Reset readies s for the next key.
func (s *Stream) Reset(m *Model) {
	s.model, s.size, s.inGroup, s.inConsumer = m, Size{}, false, false
	s.largestList, s.messages = 0, 0
	for _, r := range [...]*radix{&s.nodes, &s.groups, &s.producers, &s.pending, &s.consumers, &s.owned} {
		r.reset(m)
	}
	s.allPending.reset()
}

// AddNode adds a listpack of blob bytes whose entries count from id.
func (s *Stream) AddNode(id ID, blob int64) {
	s.nodes.addID(id)
	s.add(s.model.allocation(blob))
}

// AddGroup starts a consumer group.
func (s *Stream) AddGroup(name []byte) {
	s.finishGroup()
	s.inGroup = true
	s.groups.addName(name)
	s.add(asked(s.model.group))
}

// AddPending adds an id to the current group's pending list.
func (s *Stream) AddPending(id ID) {
	s.pending.addID(id)
	s.add(asked(s.model.pending))
	if s.model.indexesPending {
		s.allPending.add(id, id.neighbourhood())
	}
}

// AddConsumer starts a consumer of the current group.
func (s *Stream) AddConsumer(name []byte) {
	s.finishConsumer()
	s.inConsumer = true
	s.consumers.addName(name)
	text := s.model.separate(int64(len(name)))
	if !s.model.keepsTotals {
		text.Usage = int64(len(name))
	}
	s.add(text.plus(asked(s.model.consumer)))
}

// AddConsumerPending adds an id that the current consumer has yet to acknowledge.
func (s *Stream) AddConsumerPending(id ID) { s.owned.addID(id) }

// AddProducer starts an idempotent producer.
func (s *Stream) AddProducer(name []byte) {
	s.finishProducer()
	s.producers.addName(name)
	s.add(both(3 * s.model.pointer).plus(uncounted(s.model.table)))
}

// AddMessageID adds a message id of n bytes to the current producer.
func (s *Stream) AddMessageID(n int64) {
	const header = 32
	s.messages++
	s.add(rounded(header + n).plus(uncounted(s.model.dictEntry)))
}

// Size sizes the stream. Call it once, after all the parts.
func (s *Stream) Size(k Key) Size {
	m := s.model
	s.add(s.nodes.finish(m))
	if s.inGroup {
		s.finishGroup()
		s.addCounted(s.groups.finish(m), m.keepsTotals)
	}
	if s.allPending.added > 0 {
		s.addPendingIndex()
	}
	if s.producers.keys > 0 {
		s.finishProducer()
		s.addCounted(s.producers.finish(m), m.countsProducers)
		// The database lists such streams by a copy of their names.
		name, _ := m.String(Key{}, k.Len)
		s.add(uncounted(name.Heap + 2*m.pointer))
	}
	return m.head(k).plus(m.stream).plus(s.size)
}

func (s *Stream) add(size Size) { s.size = s.size.plus(size) }

// addCounted adds a part that only some servers count.
func (s *Stream) addCounted(size Size, counted bool) {
	if !counted {
		size.Usage = 0
	}
	s.add(size)
}

func (s *Stream) finishConsumer() {
	if s.inConsumer {
		s.add(s.owned.finish(s.model))
	}
	s.inConsumer = false
}

func (s *Stream) finishGroup() {
	s.finishConsumer()
	if !s.inGroup {
		return
	}
	ids := s.pending.keys
	tree := s.pending.finish(s.model)
	if ids > s.largestList {
		s.largestList, s.largestTree = ids, tree
	}
	s.add(tree)
	s.addCounted(s.consumers.finish(s.model), s.model.keepsTotals)
	s.inGroup = false
}

func (s *Stream) finishProducer() {
	if s.messages > 0 {
		t, stale := s.model.grownTable(s.messages, 0)
		s.add(uncounted(t.slots + stale))
	}
	s.messages = 0
}

// addPendingIndex adds the tree of all pending ids, each with its list of groups.
func (s *Stream) addPendingIndex() {
	m := s.model
	ids, tree := s.largestList, s.largestTree
	if ids < s.allPending.added {
		kept := s.allPending.sorted()
		for _, entry := range kept {
			s.pending.addID(entry.id)
		}
		ids, tree = s.allPending.scale(int64(len(kept))), s.pending.finish(m)
		tree = both(s.allPending.scale(tree.Heap))
	}
	s.addCounted(tree, m.keepsTotals)
	list, listNode := 6*m.pointer, 3*m.pointer
	s.add(uncounted(list*ids + listNode*s.allPending.added))
}
