package summary

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/rdblens/rdblens/parser"
	"github.com/rdblens/rdblens/report/text"
)

// The thresholds of the findings on single keys and on the whole data set.
const (
	leastBytes     = 64 << 10 // worth a finding
	burstKeys      = 1000     // that expire in one second
	expiredKeys    = 100
	backlogEntries = 1000
	crowdedKeys    = 1000 // under one hash tag
	mostOfKind     = 10
)

// A finder makes the findings.
type finder struct {
	*Writer
	summary  *Summary
	families []*family
	tinyKeys int64
	found    []staked
}

// A staked finding has the bytes at stake, which rank it.
type staked struct {
	Finding
	stake int64
}

func (w *Writer) findings(s *Summary, families []*family) []Finding {
	f := &finder{Writer: w, summary: s, families: families}
	f.bigKeys()
	f.hotKeys()
	f.backlogs()
	f.bursts()
	f.expired()
	f.crowdedSlots(f.crowdedTags())
	f.unevenShards()
	for _, p := range families {
		f.tinyKeys += p.tally.tiny.Keys
	}
	for _, p := range families {
		f.inPattern(p)
	}
	slices.SortStableFunc(f.found, func(a, b staked) int { return cmp.Compare(b.stake, a.stake) })
	findings, ofKind := []Finding{}, make(map[Kind]int)
	for _, one := range f.found {
		if ofKind[one.Kind]++; ofKind[one.Kind] <= mostOfKind || one.Key != nil {
			findings = append(findings, one.Finding)
		}
	}
	return findings
}

func (f *finder) add(finding Finding) {
	f.found = append(f.found, staked{finding, cmp.Or(finding.Saving, finding.Size)})
}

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
	var all, seen int64
	for _, n := range f.totals.lfu {
		all += n
	}
	for counter, n := range f.totals.lfu {
		if seen += n; 100*seen >= percent*all {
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

func (f *finder) backlogs() {
	for _, k := range f.lists.backlogs.listed() {
		f.addForKey(k, Finding{
			Kind: PendingBacklog, Title: "Stream with a backlog",
			Evidence: fmt.Sprintf("Its groups have %s delivered but not acknowledged.", text.Plural(k.Pending, "entry")),
			Fix:      "Have consumers XACK what they finish, and XAUTOCLAIM what dead ones left. rdblens inspect shows who holds them.",
		}, k.Size)
	}
}

// patternOf names the pattern of most of a seat's keys, if there is one.
func (f *finder) patternOf(s *seat) string {
	for _, p := range f.families {
		if s.oneRow() && !p.Other && slices.Contains(p.rows, int(s.row)) {
			return p.Pattern.Pattern
		}
	}
	return ""
}

// bursts finds the seconds in which far more keys expire than in those around.
func (f *finder) bursts() {
	const around = 60
	var reported []uint64
	for _, s := range f.seconds.holders(burstKeys) {
		near := func(second uint64) bool { return max(second, s.id)-min(second, s.id) <= around }
		if len(reported) == mostOfKind || slices.ContainsFunc(reported, near) {
			continue
		}
		var before, after [around]int64
		var nearby int64
		for i := range uint64(around) {
			before[i], after[i] = f.seconds.count(s.id-1-i).Keys, f.seconds.count(s.id+1+i).Keys
			nearby += before[i] + after[i]
		}
		slices.Sort(before[:])
		slices.Sort(after[:])
		if s.Keys < 10*max(before[around/2], after[around/2]) {
			continue
		}
		reported = append(reported, s.id)
		evidence := fmt.Sprintf("At least %s (%s) expire at %s", text.Plural(s.Keys, "key"), text.Size(s.Size), spellTime(time.Unix(int64(s.id), 0)))
		if nearby >= s.Keys/10 {
			evidence += fmt.Sprintf(", and %s more within a minute of it", text.Count(nearby))
		}
		f.add(Finding{
			Kind: MassExpiry, Title: "Keys that expire in the same second", Pattern: f.patternOf(s), Count: s.Count,
			Evidence: evidence + ". Removing them slows the server, and whatever they cache is missed all at once.",
			Fix:      "Add a random tenth or so to each TTL.",
		})
	}
}

func spellTime(t time.Time) string { return t.UTC().Format(time.DateTime) + " UTC" }

func (f *finder) expired() {
	s := f.summary
	many := s.Expired.Keys >= max(expiredKeys, (s.Keys-s.NoTTL.Keys)/100)
	if !many && s.Expired.Size < max(1<<20, s.Size/100) {
		return
	}
	f.add(Finding{
		Kind: ExpiredKeys, Title: "Expired keys still in memory", Count: s.Expired,
		Evidence: fmt.Sprintf("%s (%s) had expired when the dump was taken, and the server had not yet removed them.",
			text.Plural(s.Expired.Keys, "key"), text.Size(s.Expired.Size)),
		Fix:    "Raise active-expire-effort, or SCAN the primary once: it removes each expired key that it meets.",
		Filter: shellWords(and(append([]string{}, filterArgs(f.Filter)...), "--expiry", "expired")),
	})
}

// crowdedTags finds the hash tags that hold a twentieth of all, and returns the sizes that they put in their slots.
func (f *finder) crowdedTags() map[int]int64 {
	explained := make(map[int]int64)
	for _, s := range f.tags.holders(10) {
		if 20*s.Size < f.summary.Size && 20*s.Keys < f.summary.Keys || s.Keys < crowdedKeys && s.Size < 1<<20 {
			continue
		}
		slot := int(s.id >> 32)
		explained[slot] += s.Size
		f.add(Finding{
			Kind: HashTagSkew, Title: "Crowded hash tag", Pattern: f.patternOf(s), Count: s.Count,
			Evidence: fmt.Sprintf("The tag {%s} puts at least %s (%s, %s of all) in slot %d, which a cluster cannot divide between shards.",
				spell(f.tags.names[f.tags.place(s.id)]), text.Plural(s.Keys, "key"), text.Size(s.Size), text.Share(s.Size, f.summary.Size), slot),
			Fix: "Give one tag only to keys that a single command or script uses together, such as those of one user.",
		})
	}
	return explained
}

func (f *finder) crowdedSlots(explained map[int]int64) {
	var used int64
	for _, c := range f.slots {
		used += min(c.Keys, 1)
	}
	all := sum(f.slots)
	for slot, c := range f.slots {
		if c.Size < leastBytes || 20*c.Size < all.Size || c.Size < 10*(all.Size/used) || 2*explained[slot] > c.Size {
			continue
		}
		f.add(Finding{
			Kind: SlotSkew, Title: "Crowded slot", Count: c,
			Evidence: fmt.Sprintf("Slot %d holds %s in %s, %s of all. The average slot in use holds %s.",
				slot, text.Size(c.Size), text.Plural(c.Keys, "key"), text.Share(c.Size, all.Size), text.Size(all.Size/used)),
			Fix: fmt.Sprintf("Find its keys with CLUSTER GETKEYSINSLOT %d, and split or rename them. Until then, give its shard fewer other slots.", slot),
		})
	}
}

func (f *finder) unevenShards() {
	dumps := f.summary.Dumps
	if len(dumps) < 2 {
		return
	}
	largest := slices.MaxFunc(dumps, func(a, b Dump) int { return cmp.Compare(a.Size, b.Size) })
	others := (f.summary.Size - largest.Size) / int64(len(dumps)-1)
	if excess := largest.Size - others; excess >= leastBytes && 2*excess >= others {
		f.found = append(f.found, staked{Finding{
			Kind: ShardSkew, Title: "Uneven shards", Count: largest.Count,
			Evidence: fmt.Sprintf("%s holds %s, and the other shards %s on average. It will be the first to fill.", largest.Source, text.Size(largest.Size), text.Size(others)),
			Fix:      "Split its big keys and crowded hash tags, or else move slots from it to the others.",
		}, excess})
	}
}
