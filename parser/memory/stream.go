package memory

import (
	"cmp"
	"math/bits"
	"slices"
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

// A Stream sizes a stream from its parts, given in the order of the dump. Call
// Reset before each key.
type Stream struct {
	model               *Model
	size                Size
	nodes, groups       radix
	pending, consumers  radix // of the current group
	owned               radix // of the current consumer
	inGroup, inConsumer bool
	allPending          []ID
}

// Reset readies s for the next key.
func (s *Stream) Reset(m *Model) {
	s.model, s.size, s.inGroup, s.inConsumer = m, Size{}, false, false
	for _, r := range [...]*radix{&s.nodes, &s.groups, &s.pending, &s.consumers, &s.owned} {
		r.reset()
	}
	s.allPending = s.allPending[:0]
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
	if s.model.keepsTotals && len(s.allPending) < 1<<18 {
		s.allPending = append(s.allPending, id)
		s.size.Heap += 24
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

// AddReleased adds a pending id that XNACK took from its consumer.
func (s *Stream) AddReleased(ID) {}

// AddProducer starts an idempotent producer.
func (s *Stream) AddProducer(name []byte) { s.add(both(128 + int64(len(name)))) }

// AddMessageID adds a message id of n bytes to the current producer.
func (s *Stream) AddMessageID(n int64) { s.add(asked(32 + n)) }

// Size sizes the stream. Call it once, after all the parts.
func (s *Stream) Size(k Key) Size {
	m := s.model
	if s.inGroup {
		s.finishGroup()
		s.addNames(&s.groups)
	}
	s.add(s.nodes.finish(m))
	if len(s.allPending) > 0 {
		slices.SortFunc(s.allPending, ID.compare)
		for _, id := range slices.Compact(s.allPending) {
			s.pending.addID(id)
			s.size.Heap += 48
		}
		s.add(s.pending.finish(m))
	}
	return m.head(k).plus(asked(m.stream)).plus(s.size)
}

func (s *Stream) add(size Size) { s.size = s.size.plus(size) }

// addNames adds a tree of names, which most servers leave out of their count.
func (s *Stream) addNames(names *radix) {
	size := names.finish(s.model)
	if !s.model.keepsTotals {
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
	if s.inGroup {
		s.add(s.pending.finish(s.model))
		s.addNames(&s.consumers)
	}
	s.inGroup = false
}
