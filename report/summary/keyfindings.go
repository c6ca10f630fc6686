package summary

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/rdblens/rdblens/parser"
	"github.com/rdblens/rdblens/report/text"
)

func (f *finder) addForKey(k *keptKey, finding Finding, stake int64) {
	finding.Key, finding.Database, finding.Count = new(spell(k.Key)), new(k.Database), Count{1, k.Size}
	finding.Filter = shellWords(f.keyFilter(k))
	f.found = append(f.found, staked{finding, stake})
}

func typeNoun(t parser.Type) string { return strings.Replace(t.String(), "sorted", "sorted ", 1) }

// contents says what a key holds, as in "6,000 fields".
func contents(kind string, elements int64) string {
	nouns := map[string]string{"string": "byte", "hash": "field", "list": "item", "set": "member", "sortedset": "member", "stream": "entry"}
	return text.Plural(elements, cmp.Or(nouns[kind], "element"))
}

// pieces is how many keys would hold k's value with each well within the limits.
func (f *finder) pieces(k *keptKey) int64 {
	each := func(total, limit int64) int64 { return (total-1)/max(limit, 1) + 1 }
	if k.Type == parser.String {
		return max(2, each(k.Elements, f.Big.String), each(k.Size, f.Big.Size))
	}
	return min(max(2, each(k.Elements, f.Big.Elements/5), each(k.Size, f.Big.Size/10)), max(k.Elements, 1))
}

func (f *finder) bigKeys() {
	rest := f.lists.allBig
	for _, k := range f.lists.big.listed() {
		rest.add(Count{-1, -k.Size})
		evidence := fmt.Sprintf("This %s has %s and takes %s, %s of all. A command on the whole of it holds up every other client.",
			typeNoun(k.Type), contents(k.Type.String(), k.Elements), text.Size(k.Size), text.Share(k.Size, f.summary.Size))
		if k.Expires && slices.Contains(manyAllocations, k.Encoding) {
			evidence += " " + blockingExpiry
		}
		pieces := f.pieces(k)
		buckets := text.Plural(pieces, "bucket")
		fix := "Split it into " + buckets
		switch {
		case k.Type == parser.String:
			fix = "Compress it, or split it into " + buckets + " that are read apart."
		case pieces == 1:
			fix = "Store less in it, or keep it outside the server."
		case k.Type == parser.Hash:
			fix += " by a hash of the field, and read it with HSCAN."
		case k.Type == parser.Set:
			fix += " by a hash of the member, and read it with SSCAN."
		case k.Type == parser.SortedSet:
			fix += " by score or time, or trim it with ZREMRANGEBYRANK."
		case k.Type == parser.List:
			fix += ", or trim it with LTRIM. If it is a queue, check its consumers."
		case k.Type == parser.Stream:
			fix += ", or cap it with XADD MAXLEN or XTRIM."
		default:
			fix += "."
		}
		if k.Type != parser.String {
			fix += " Remove it with UNLINK, never DEL."
		}
		f.addForKey(k, Finding{Kind: BigKey, Title: "Big " + typeNoun(k.Type), Buckets: pieces, Evidence: evidence, Fix: fix}, k.Size)
	}
	if listed := f.lists.big.listed(); rest.Keys > 0 {
		f.found = append(f.found, staked{Finding{
			Kind: MoreBigKeys, Title: text.Plural(rest.Keys, "more big key"), Count: rest,
			Evidence: fmt.Sprintf("Together they take %s, %s of all.", text.Size(rest.Size), text.Share(rest.Size, f.summary.Size)),
			Fix:      "List all the big keys with: rdblens keys DUMP " + shellWords(bigArgs(f.Big)),
		}, listed[len(listed)-1].Size}) // so that it follows them
	}
}

const blockingExpiry = "It has a TTL, so the server will free it in one blocking step unless lazyfree-lazy-expire is yes."

var manyAllocations = []parser.Encoding{parser.Hashtable, parser.Skiplist, parser.Quicklist, parser.LinkedList, parser.StreamTree, parser.SlicedArray}

// lfuPercentile is the counter that so many in a hundred keys do not exceed.
func (f *finder) lfuPercentile(percent int64) int64 {
	all, seen := sum(f.totals.use.lfu[:]).Keys, int64(0)
	for counter, c := range f.totals.use.lfu {
		if seen += c.Keys; 100*seen >= percent*all {
			return int64(counter)
		}
	}
	return 0
}

func (f *finder) hotKeys() {
	// By default a new key starts at 5, and a thousand uses bring it to about 18.
	median := f.lfuPercentile(50)
	hot := max(median+12, min(2*f.lfuPercentile(90), 200))
	evidence := func(k *keptKey) string {
		return fmt.Sprintf("Its logarithmic LFU counter is %d of 255; the median is %d.", k.LFU, median)
	}
	for _, k := range f.lists.hotAndBig.listed() {
		if k.LFU >= hot {
			f.addForKey(k, Finding{
				Kind: HotKey, Title: "Hot and big key",
				Evidence: evidence(k) + " At " + text.Size(k.Size) + ", each use can be slow.",
				Fix:      "Split it first, read only what is needed, or cache it in the client.",
			}, k.Size*k.LFU) // it costs its size again on each use
		}
	}
	hottest := f.lists.hottest.listed()
	for _, k := range hottest[:min(len(hottest), mostOfKind)] {
		if k.LFU >= hot && !f.Big.Holds(&k.Entry) {
			f.addForKey(k, Finding{
				Kind: HotKey, Title: "Hot key", Evidence: evidence(k),
				Fix: "Cache it in the client (CLIENT TRACKING keeps that fresh), read it from replicas, or keep copies under several names.",
			}, k.LFU<<10)
		}
	}
}

// hasBacklog reports whether a stream has many entries pending, or a fair number that are most of it.
func hasBacklog(e *parser.Entry) bool {
	return e.Pending >= backlogEntries || e.Pending >= backlogEntries/4 && 2*e.Pending >= e.Elements
}

func (f *finder) backlogs() {
	for _, k := range f.lists.backlogs.listed() {
		f.addForKey(k, Finding{
			Kind: PendingBacklog, Title: "Stream with a backlog",
			Evidence: fmt.Sprintf("Its groups have %s delivered but not acknowledged.", text.Plural(k.Pending, "entry")),
			Fix:      "Have consumers XACK what they finish, and XAUTOCLAIM what dead ones left. rdblens inspect shows who holds them.",
		}, k.Size)
	}
}
