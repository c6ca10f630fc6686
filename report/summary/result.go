package summary

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/rdblens/rdblens/parser"
)

// Summary describes the dumps that were written. Call it after the last.
func (w *Writer) Summary() *Summary {
	w.closeDump()
	t := &w.totals
	spanStart := func(i int) int64 { return spans[i] }
	s := &Summary{
		FormatVersion:  FormatVersion,
		Serialized:     t.serialized,
		Expired:        t.expired,
		Selection:      shellWords(filterArgs(w.Filter)),
		Dumps:          []Dump{},
		Databases:      []Database{},
		OtherDatabases: w.otherDatabases,
		Types:          w.types(),
		Sizes:          histogram(t.sizes[:], func(bits int) int64 { return int64(uint64(1) << bits >> 1) }),
		TTLs:           histogram(t.ttls[:], spanStart),
		Timeline:       t.timelineAt(&w.clock),
		Idle:           histogram(t.use.idle[:], spanStart),
		Biggest:        w.lists.biggest.top(),
		Hottest:        w.lists.hottest.top(),
		Patterns:       []Pattern{},
	}
	for _, glob := range w.Groups {
		s.Groups = append(s.Groups, spellGlob(glob.String()))
	}
	for _, d := range w.dumps {
		s.Dumps = append(s.Dumps, d.Dump)
		s.add(d.Count)
		s.Heap += d.Heap
	}
	s.listDatabases(slices.Collect(maps.Values(w.databases)))
	families := w.families()
	for _, f := range families {
		s.Patterns = append(s.Patterns, f.Pattern)
		s.NoTTL.add(f.NoTTL)
	}
	s.Findings = w.findings(s, families)
	s.Notes = s.notes(w.sharedUse)
	return s
}

func (s *Summary) listDatabases(all []*Database) {
	const listed = 1024
	slices.SortFunc(all, func(a, b *Database) int {
		return cmp.Or(cmp.Compare(b.Size, a.Size), cmp.Compare(a.Database, b.Database))
	})
	for i, db := range all {
		if i < listed {
			s.Databases = append(s.Databases, *db)
		} else {
			s.OtherDatabases.add(db.Count)
		}
	}
	slices.SortFunc(s.Databases, func(a, b Database) int { return cmp.Compare(a.Database, b.Database) })
}

func (w *Writer) types() []Type {
	types := []Type{}
	for t := range parser.NumTypes {
		counts := w.totals.encodings[t][:]
		entry := Type{
			Type: t.String(), Count: sum(counts), Elements: w.totals.elements[t],
			Biggest: w.lists.biggestOf[t].top(), Longest: w.lists.longestOf[t].top(),
		}
		for encoding, c := range counts {
			if c.Keys > 0 && t != parser.Module {
				entry.Encodings = append(entry.Encodings, Encoding{parser.Encoding(encoding).String(), c})
			}
		}
		if t == parser.Module {
			entry.Encodings = slices.Clone(w.modules)
		}
		slices.SortStableFunc(entry.Encodings, func(a, b Encoding) int { return cmp.Compare(b.Size, a.Size) })
		if entry.Keys > 0 {
			types = append(types, entry)
		}
	}
	slices.SortStableFunc(types, func(a, b Type) int { return cmp.Compare(b.Size, a.Size) })
	return types
}

func (s *Summary) notes(sharedUse bool) []string {
	notes := []string{}
	note := func(when bool, format string, args ...any) {
		if text := fmt.Sprintf(format, args...); when && !slices.Contains(notes, text) {
			notes = append(notes, text)
		}
	}
	const replicas = "only the node that wrote the dump: a replica never sees the primary's reads."
	lfu, lru := len(s.Hottest.Keys) > 0, len(s.Idle) > 0
	note(lfu, "LFU counters describe "+replicas)
	note(lru, "Idle times describe "+replicas)
	note(sharedUse, "Strings that hold 0 to 9999 are not judged cold, nor hot where others hold the same number. "+
		"Until maxmemory is set, this version keeps one idle time or counter for all keys with such a value.")
	note(!lfu && !lru && !sharedUse && s.Keys > 0, "Hot and cold keys are unknown. A dump has LFU counters under maxmemory-policy "+
		"allkeys-lfu or volatile-lfu, and idle times under allkeys-lru or volatile-lru. They describe "+replicas)
	for _, d := range s.Dumps {
		note(!d.ModelChecked, "Sizes come from the memory model of %s, which was not checked against this version of the server.", d.Model)
		note(d.Time.IsZero() && s.NoTTL.Keys < s.Keys, "A dump that does not say when it was taken cannot tell how long a TTL is, or which keys had expired.")
	}
	note(slices.ContainsFunc(s.Types, func(t Type) bool { return t.Type == parser.Module.String() }),
		"A module's values are sized by their bytes in the dump, as only the module knows how it holds them.")
	return notes
}
