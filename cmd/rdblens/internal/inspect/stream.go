package inspect

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/rdblens/rdblens/parser"
)

type stream struct {
	FirstID    string  `json:"first_id,omitempty"`
	LastID     string  `json:"last_id,omitempty"`
	Pending    int64   `json:"pending"`
	GroupCount int64   `json:"num_groups"`
	Groups     []group `json:"groups"` // those furthest behind

	first, last parser.StreamID
}

type group struct {
	Name             string     `json:"name"`
	LastDeliveredID  string     `json:"last_delivered_id"`
	Undelivered      int64      `json:"undelivered"`
	UndeliveredExact bool       `json:"undelivered_exact"`
	Pending          int64      `json:"pending"`
	OldestPendingID  string     `json:"oldest_pending_id,omitempty"`
	ConsumerCount    int64      `json:"num_consumers"`
	Consumers        []consumer `json:"consumers"` // those with most pending

	oldestPending parser.StreamID
}

type consumer struct {
	Name    string `json:"name"`
	Pending int64  `json:"pending"`
	SeenMs  int64  `json:"seen_ms"`
}

// maxMarks bounds the ids that are kept for placing groups, which follow the entries.
const maxMarks = 1 << 18

type streamWalk struct {
	stream
	entries int64
	marks   []parser.StreamID // of every stride-th entry
	stride  int64

	top       int
	open      group // the last begun
	groups    greatest[group]
	consumers greatest[consumer]
}

func newStreamWalk(top int) streamWalk {
	return streamWalk{stride: 1, top: top, groups: greatest[group]{n: maxGroups}}
}

func idText(id parser.StreamID) string { return fmt.Sprintf("%d-%d", id.Ms, id.Seq) }

func compareIDs(a, b parser.StreamID) int {
	return cmp.Or(cmp.Compare(a.Ms, b.Ms), cmp.Compare(a.Seq, b.Seq))
}

func (w *streamWalk) addEntry(id parser.StreamID) {
	if w.last = id; w.entries == 0 {
		w.first = id
	}
	if w.entries&(w.stride-1) == 0 {
		if len(w.marks) == maxMarks {
			for i := range maxMarks / 2 {
				w.marks[i] = w.marks[2*i]
			}
			w.marks, w.stride = w.marks[:maxMarks/2], 2*w.stride
		}
		w.marks = append(w.marks, id)
	}
	w.entries++
}

// undelivered counts the entries after a group's place. The group's own count
// of entries read is absent from old dumps, and thrown off by deletions.
func (w *streamWalk) undelivered(g parser.Group) (n int64, exact bool) {
	if compareIDs(g.LastDelivered, w.last) >= 0 {
		return 0, true
	}
	i, marked := slices.BinarySearchFunc(w.marks, g.LastDelivered, compareIDs)
	switch {
	case marked:
		return w.entries - int64(i)*w.stride - 1, true
	case i == 0:
		return w.entries, true
	}
	most := w.entries - int64(i-1)*w.stride - 1
	least := max(1, most-w.stride+1)
	if lag := g.EntriesAdded - g.EntriesRead; g.EntriesRead >= 0 && least <= lag && lag <= most {
		return lag, least == most || g.EntriesAdded == w.entries
	}
	return (least + most) / 2, least == most
}

func (w *streamWalk) addGroup(g parser.Group) {
	w.finishGroup()
	w.GroupCount++
	w.open = group{Name: abridge(g.Name), LastDeliveredID: idText(g.LastDelivered), Pending: g.Pending}
	w.open.Undelivered, w.open.UndeliveredExact = w.undelivered(g)
	if g.Pending > 0 {
		w.open.OldestPendingID, w.open.oldestPending = idText(g.OldestPending), g.OldestPending
	}
	w.consumers = greatest[consumer]{n: w.top}
}

func (w *streamWalk) addConsumer(c parser.Consumer) {
	w.open.ConsumerCount++
	if w.consumers.admits(c.Pending) {
		w.consumers.add(c.Pending, consumer{abridge(c.Name), c.Pending, c.SeenMs})
	}
}

func (w *streamWalk) finishGroup() {
	if backlog := w.open.Pending + w.open.Undelivered; w.GroupCount > 0 && w.groups.admits(backlog) {
		w.open.Consumers = w.consumers.sorted()
		w.groups.add(backlog, w.open)
	}
}

func (w *streamWalk) close(e *parser.Entry) *stream {
	w.finishGroup()
	s := w.stream
	s.Pending, s.Groups = e.Pending, w.groups.sorted()
	if w.entries > 0 {
		s.FirstID, s.LastID = idText(s.first), idText(s.last)
	}
	return &s
}
