package cleanup

import (
	"fmt"

	"github.com/rdblens/rdblens/parser"
	"github.com/rdblens/rdblens/report"
)

const (
	stepElements = 500
	// An old redis-cli, of the kind that comes with a server without UNLINK,
	// splits a line at 4096 bytes.
	stepBytes = 4000
)

func isBigCollection(e *parser.Entry) bool {
	return e.Type >= parser.List && e.Type <= parser.Stream && report.DefaultBig().Holds(e)
}

// steps writes the commands that empty a collection. Those that name elements
// are written as the elements pass, before it is known whether the key is big,
// and are taken back if it is not.
type steps struct {
	*batch
	flush func()
	key   *parser.Entry

	start     int  // of the key's commands in text
	committed bool // some have been flushed
	line      int  // where the open command starts in text
	named     int  // elements in the open command, or since the last
	name      []byte
}

// newSteps has v show it the elements that it needs.
func newSteps(b *batch, v *parser.Visitor, flush func()) *steps {
	s := &steps{batch: b, flush: flush}
	v.Key, v.Text, v.StreamEntry = s.open, s.element, s.streamEntry
	return s
}

func (s *steps) open(e *parser.Entry) parser.Want {
	s.key, s.start, s.committed, s.named = e, len(s.text), false, 0
	if e.Type == parser.Hash || e.Type == parser.Set || e.Type == parser.Stream && s.server.trimsByID {
		return parser.Elements
	}
	return parser.Measures
}

// element leaves a name that comes in pieces to the final delete.
func (s *steps) element(p parser.Piece) {
	if s.key.Type == parser.Stream || p.Role == parser.Value || p.Size > parser.MaxPiece {
		return
	}
	s.name = appendQuoted(append(s.name[:0], ' '), p.Bytes)
	// A key too long for that limit must not be repeated for every element.
	limit := max(stepBytes, 2*len(s.key.Key))
	if s.named == stepElements || s.named > 0 && len(s.text)-s.line+len(s.name) > limit {
		s.endLine()
	}
	if s.named == 0 {
		verb := "SREM"
		if s.key.Type == parser.Hash {
			verb = "HDEL"
		}
		s.line = len(s.text)
		s.text = s.begin(s.text, verb, s.key)
	}
	s.text = append(s.text, s.name...)
	s.named++
}

// streamEntry trims by id, which bounds a step however much the stream has grown.
func (s *steps) streamEntry(id parser.StreamID, _ int64) {
	if s.named == stepElements {
		s.text = fmt.Appendf(s.begin(s.text, "XTRIM", s.key), " MINID %d-%d", id.Ms, id.Seq)
		s.endLine()
	}
	s.named++
}

func (s *steps) endLine() {
	s.text, s.named = append(s.text, '\n'), 0
	if len(s.text)-s.start > fullBatch {
		s.flush()
		s.start, s.committed = 0, true
	}
}

// end leaves at most a step's worth for the final delete.
func (s *steps) end(e *parser.Entry) {
	repeat := func(verb string, arguments func(left int64) string) {
		for left := e.Elements - stepElements; left > 0; left -= stepElements {
			s.text = append(s.begin(s.text, verb, e), arguments(left)...)
			s.endLine()
		}
	}
	switch {
	case !s.committed && !isBigCollection(e):
		s.text = s.text[:s.start]
	case e.Type == parser.List:
		repeat("LTRIM", func(int64) string { return fmt.Sprintf(" 0 -%d", stepElements+1) })
	case e.Type == parser.SortedSet:
		repeat("ZREMRANGEBYRANK", func(int64) string { return fmt.Sprintf(" 0 %d", stepElements-1) })
	case e.Type == parser.Stream && !s.server.trimsByID:
		repeat("XTRIM", func(left int64) string { return fmt.Sprintf(" MAXLEN %d", left) })
	case e.Type != parser.Stream && s.named > 0:
		s.endLine()
	}
}
