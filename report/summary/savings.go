package summary

import (
	"fmt"
	"math/bits"
	"strings"

	"github.com/rdblens/rdblens/parser"
	"github.com/rdblens/rdblens/parser/memory"
	"github.com/rdblens/rdblens/report/text"
)

// The thresholds of the findings on patterns.
const (
	strayKeys  = 100    // without a TTL, where most have one
	tinyKeys   = 10_000 // in all, unless folding them saves a tenth of the total
	hashFields = 100    // in each hash that tiny strings are folded into
)

func (f *finder) inPattern(p *family) {
	add := func(finding Finding) {
		if !p.Other {
			finding.Pattern = p.Pattern.Pattern
		}
		f.add(finding)
	}
	if cold := p.tally.cold; f.worthwhile(cold.Size) && cold.Size >= f.summary.Size/100 {
		add(Finding{
			Kind: ColdMemory, Title: "Cold memory", Count: cold,
			Evidence: fmt.Sprintf("%s (%s, %s of all) went unused on this node for a week or more.",
				text.Plural(cold.Keys, "key"), text.Size(cold.Size), text.Share(cold.Size, f.summary.Size)),
			Fix:    "Give such keys a TTL or move them to cheaper storage. Before removing any, check that no other node serves their reads.",
			Filter: shellWords(and(p.FilterArgs, "--min-idle", "7d")),
		})
	}
	if finding, ok := f.withoutTTL(p); ok {
		add(finding)
	}
	if finding, ok := f.tinyStrings(p); ok {
		add(finding)
	}
	could := p.tally.fixables()
	addSaving := func(kind Kind, title string, of fixable, evidence, fix string) {
		if f.worthwhile(of.saving) {
			add(Finding{Kind: kind, Title: title, Count: of.Count, Saving: of.saving, Evidence: evidence, Fix: fix})
		}
	}
	counted := func(of fixable, noun string) string {
		return fmt.Sprintf("%s (%s)", text.Plural(of.Keys, noun), text.Size(of.Size))
	}
	for i, kind := range compactable {
		long, shrunken := could.longElement[i], could.shrunken[i]
		noun, setting := typeNoun(kind), f.compactSetting(p, kind)
		addSaving(LongElement, "Not compact for one long element", long,
			fmt.Sprintf("%s would be compact but for an element of over %d bytes. The longest has %s.", counted(long, noun), compactValue, text.Count(long.longest)),
			fmt.Sprintf("Shorten that element, or set %s-value to %d. Keys convert when they are next loaded or written anew.", setting, int64(1)<<bits.Len64(uint64(long.longest-1))))
		addSaving(Shrunken, "Shrunken collections", shrunken,
			fmt.Sprintf("%s would fit the compact encoding. They once were larger, or %s-entries is set low. Spare room in their tables, which a dump does not show, is saved too.", counted(shrunken, noun), setting),
			"Rewrite each with DUMP and RESTORE REPLACE (passing its TTL), or restart the server from a dump.")
	}
	shrinks := func(of fixable, noun string) string {
		return fmt.Sprintf("In the dump, light compression shrank %s to %s.", counted(of, noun), text.Share(of.compressed, of.plain))
	}
	addSaving(Compressible, "Values that compress well", could.compressible, shrinks(could.compressible, "key"),
		"Compress the values in the client, with LZ4 or zstd.")
	addSaving(Compressible, "Lists that compress well", could.lists, shrinks(could.lists, "list"),
		"Set list-compress-depth to 1, which compresses all but the ends of each list made or loaded after that.")
}

// compactSetting is the start of the names of a type's limits, on the server of p's largest key.
func (f *finder) compactSetting(p *family, kind parser.Type) string {
	encoding := "listpack"
	if f.dumps[p.largest.dump].RDBVersion < 10 {
		encoding = "ziplist"
	}
	return shortType(kind.String()) + "-max-" + encoding
}

func (f *finder) withoutTTL(p *family) (Finding, bool) {
	none := p.NoTTL
	evidence := fmt.Sprintf("%s (%s, %s of all) never expire", text.Plural(none.Keys, "key"), text.Size(none.Size), text.Share(none.Size, f.summary.Size))
	finding := Finding{Kind: NoTTL, Title: "Keys without a TTL", Count: none, Filter: shellWords(and(p.FilterArgs, "--expiry", "none"))}
	switch {
	case p.Other:
		return finding, false
	case none.Keys >= strayKeys && 2*none.Keys <= p.Keys && f.worthwhile(none.Size) && strings.Trim(p.Pattern.Pattern, "*:") != "":
		finding.Evidence = evidence + ", though " + text.Share(p.Keys-none.Keys, p.Keys) + " of the pattern's keys do."
		finding.Fix = "Find the write that drops the TTL, such as a SET without EX or KEEPTTL. Then expire or remove these keys."
	case none.Keys >= f.many() && f.worthwhile(none.Size) && soundsTemporary(p.Pattern.Pattern):
		finding.Evidence = evidence + ", though their name suggests that they are temporary."
		finding.Fix = "Write them with a TTL, and expire or remove those that exist."
	case none.Keys >= strayKeys && none.Size >= max(1<<20, f.summary.Size/10):
		finding.Evidence = evidence + ", so they can only pile up, and no volatile-* policy evicts them."
		finding.Fix = "If they can be rebuilt, write them with a TTL. If they are the only copy, check that something deletes old ones."
	default:
		return finding, false
	}
	return finding, true
}

func soundsTemporary(name string) bool {
	for word := range strings.FieldsFuncSeq(strings.ToLower(name), func(r rune) bool { return r < 'a' || r > 'z' }) {
		if strings.Contains(" cache cached session sessions sess tmp temp lock locks otp captcha nonce ratelimit ", " "+word+" ") {
			return true
		}
	}
	return false
}

// tinyStrings weighs moving each to a field, named by the part of the key that varies, of a compact hash.
func (f *finder) tinyStrings(p *family) (Finding, bool) {
	tiny := p.tally.tiny
	if tiny.Keys < manyKeys || p.Other {
		return Finding{}, false
	}
	fixed := 0
	if p.found != nil {
		fixed = p.found.FixedBytes()
	}
	fields := max(tiny.names-int64(fixed)*tiny.Keys, 0)
	packedFields := fields + 2*tiny.Keys
	if p.found != nil && p.found.Numbered() {
		packedFields = tiny.Keys * packedInteger((fields+tiny.Keys/2)/tiny.Keys)
	}

	// The hashes differ in size, and so in what the allocator adds.
	const spread = 10
	d, hashes := &f.dumps[p.largest.dump], tiny.Keys/hashFields
	var after int64
	for percent := int64(100 - spread); percent <= 100+spread; percent++ {
		blob := 7 + (packedFields+tiny.packedValues)/hashes*percent/100
		after += d.model.Packed(memory.Key{Len: int64(fixed) + 5}, blob).Heap
	}
	after = after / (2*spread + 1) * hashes

	tables := f.tablesSaved(p, tiny.Keys-hashes)
	before, data := tiny.heap+tables, fields+tiny.values
	return Finding{
			Kind: TinyStrings, Title: "Very many tiny strings", Count: tiny.Count, Saving: before - after, Buckets: hashes,
			Evidence: fmt.Sprintf("%s without a TTL take %d bytes each to hold %d of id and value.", text.Plural(tiny.Keys, "string"), before/tiny.Keys, data/tiny.Keys),
			Fix: fmt.Sprintf("Fold them into %s, which stay compact: the part of the name that varies is the field, and its CRC modulo %d picks the hash.",
				text.Plural(hashes, "hash"), hashes),
		}, before > 2*data && p.tally.longest-fixed <= compactValue && f.worthwhile(before-after) &&
			(f.tinyKeys >= tinyKeys || before-after >= f.summary.Size/10)
}

// tablesSaved is how much smaller the keyspace's own tables would be with fewer keys of p.
func (f *finder) tablesSaved(p *family, fewer int64) int64 {
	d := &f.dumps[p.largest.dump]
	if db := f.databases[p.largest.Database]; len(f.dumps) == 1 && !d.model.SlotTables && db != nil && db.Keys > fewer {
		return d.model.Keyspace(db.Keys, 0) - d.model.Keyspace(db.Keys-fewer, 0)
	}
	var tables int64
	for _, d := range f.dumps {
		tables += d.tables
	}
	entries := 2*f.summary.Keys - f.summary.NoTTL.Keys // a key with a TTL is in two tables
	return int64(float64(tables) * float64(fewer) / float64(entries))
}
