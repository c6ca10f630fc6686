package summary

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/rdblens/rdblens/report/text"
)

// The thresholds of the findings on single keys and on the whole data set.
const (
	leastBytes     = 64 << 10 // worth a finding
	manyKeys       = 1000     // or, in a small data set, down to a quarter of that
	expiredKeys    = 100
	backlogEntries = 1000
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

// many is a number of keys that matters in this data set.
func (f *finder) many() int64 { return min(max(f.summary.Keys/50, manyKeys/4), manyKeys) }

// worthwhile reports whether so many bytes deserve a finding in this data set.
func (f *finder) worthwhile(bytes int64) bool {
	total := f.summary.Size
	return bytes >= max(total/1000, min(max(total/50, leastBytes/4), leastBytes))
}

func (f *finder) add(finding Finding) {
	f.found = append(f.found, staked{finding, cmp.Or(finding.Saving, finding.Size)})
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
	for _, s := range f.seconds.holders(f.many()) {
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
		if 20*s.Size < f.summary.Size && 20*s.Keys < f.summary.Keys || s.Keys < f.many() && s.Size < 1<<20 {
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
