// Package summary answers where the memory of a data set is, and what to do
// about it. A [Summary] is plain data: the text, JSON and HTML reports,
// comparisons and budgets are all made from it.
//
// Key names are in the spelling of report.AppendKey. Sizes are in bytes, and
// Size always means size_in_bytes, the figure of MEMORY USAGE.
package summary

import "time"

// FormatVersion is the version of the stored JSON. Fields may be added within
// a version; it changes only when one is removed or changes its meaning.
const FormatVersion = 1

// Summary describes the keys of one dump, or of several that are the shards of
// one data set. Every list in it is bounded, however large the data.
type Summary struct {
	FormatVersion int `json:"format_version"`
	Count
	// Heap is what the keys add to used_memory, with the keyspace's own tables.
	Heap int64 `json:"heap_bytes"`
	// Serialized is the values' bytes in the dumps.
	Serialized int64 `json:"serialized_bytes"`
	// NoTTL counts the keys that never expire.
	NoTTL Count `json:"no_ttl"`
	// Expired counts the keys that were past their expiry at their dump's time.
	Expired Count `json:"expired"`
	// Selection holds the filter flags that chose the keys, as typed for a
	// shell. It is empty when all keys were counted.
	Selection string `json:"selection,omitempty"`
	// Groups holds the globs that were given by hand, in their order.
	Groups []string `json:"groups,omitempty"`

	Dumps []Dump `json:"dumps"`
	// Databases is in order of number, and adds up to the total together with
	// OtherDatabases, which counts those beyond the largest 1,024.
	Databases      []Database `json:"databases"`
	OtherDatabases Count      `json:"other_databases,omitzero"`
	// Types is in order of size, largest first, and adds up to the total.
	Types []Type `json:"types"`

	// Sizes spreads all keys by size in bytes.
	Sizes []Bucket `json:"size_histogram"`
	// TTLs spreads the keys by the seconds they had left at their dump's time.
	// It leaves out NoTTL, Expired and the keys of dumps that have no time.
	TTLs []Bucket `json:"ttl_histogram"`
	// Timeline spreads the keys that TTLs counts by when they expire, in Unix
	// seconds. Its buckets are equally wide, except that the last takes all
	// that expire later still.
	Timeline []Bucket `json:"expiry_timeline"`
	// Idle spreads the keys that have an idle time by it, in seconds.
	Idle []Bucket `json:"idle_histogram"`

	// Biggest lists keys by size.
	Biggest Top `json:"biggest_keys"`
	// Hottest lists keys by LFU counter. It is empty without an LFU policy.
	Hottest Top `json:"hottest_keys"`

	// Patterns is in order of size, largest first, with the row for all other
	// keys last. Each key counts in exactly one, so they add up to the total.
	Patterns []Pattern `json:"patterns"`
	// Findings is in order of what is at stake. A healthy data set has none.
	Findings []Finding `json:"findings"`
	// Notes are sentences on what the dumps could not tell.
	Notes []string `json:"notes"`
}

// Count is a number of keys and their size.
type Count struct {
	Keys int64 `json:"keys"`
	Size int64 `json:"size_in_bytes"`
}

func (c *Count) add(other Count) {
	c.Keys += other.Keys
	c.Size += other.Size
}

// Dump describes one dump file and counts its keys.
type Dump struct {
	Source string `json:"source"`
	// Server and ServerVersion are empty where the dump does not tell.
	Server        string `json:"server,omitempty"`
	ServerVersion string `json:"server_version,omitempty"`
	RDBVersion    int    `json:"rdb_version"`
	// Time is when the dump was taken, or zero where it does not tell.
	Time time.Time `json:"snapshot_time,omitzero"`
	// UsedMemory is the server's whole heap at that time, or 0 if unknown.
	UsedMemory int64 `json:"used_memory,omitempty"`
	Cluster    bool  `json:"cluster,omitempty"`
	// Model names the memory model behind the sizes, and ModelChecked tells
	// whether it was checked against this version of the server.
	Model        string `json:"model"`
	ModelChecked bool   `json:"model_checked"`
	Count
	Heap int64 `json:"heap_bytes"`
}

// Database counts the keys of one database number, over all dumps.
type Database struct {
	Database int64 `json:"database"`
	Count
	NoTTL Count `json:"no_ttl"`
}

// Type counts the keys of one type.
type Type struct {
	Type string `json:"type"`
	Count
	// Elements is the sum of num_elements, so bytes for strings.
	Elements int64 `json:"num_elements"`
	// Encodings is in order of size, largest first.
	Encodings []Encoding `json:"encodings"`
	// Biggest lists keys by size, and Longest by elements.
	Biggest Top `json:"biggest_keys"`
	Longest Top `json:"longest_keys"`
}

// Encoding counts the keys of one type that share an encoding.
type Encoding struct {
	Encoding string `json:"encoding"`
	Count
}

// Bucket counts the keys whose measure is at least From and below To. A
// histogram runs without gaps from its first bucket with keys to its last.
type Bucket struct {
	From int64 `json:"from"`
	// To is 0 in a last bucket that has no upper end.
	To int64 `json:"to,omitempty"`
	Count
}

// Top lists the keys that are greatest by some measure: greatest first, ties
// in file order.
type Top struct {
	Keys []Key `json:"keys"`
	// Threshold is the most that a key missing from the list can measure. It
	// is 0 when no key was left out, so only then does absence mean deletion.
	Threshold int64 `json:"threshold"`
}

// Key describes one key.
type Key struct {
	// Key is the name. Of a name over 1,024 bytes it is only the start, and
	// NameBytes, otherwise 0, is then the length of the whole.
	Key       string `json:"key"`
	NameBytes int64  `json:"name_bytes,omitempty"`
	// Dump is an index into Summary.Dumps.
	Dump     int    `json:"dump"`
	Database int64  `json:"database"`
	Type     string `json:"type"`
	Encoding string `json:"encoding"`
	Size     int64  `json:"size_in_bytes"`
	Elements int64  `json:"num_elements"`
	Largest  int64  `json:"len_largest_element"`
	// These are nil where the dump holds none.
	ExpiryMs *int64 `json:"expiry_ms,omitempty"`
	Idle     *int64 `json:"idle_seconds,omitempty"`
	LFU      *int64 `json:"lfu_counter,omitempty"`
}

// Pattern counts a family of keys.
type Pattern struct {
	// Pattern is the family's name, such as user:{int}:profile. It is unique
	// within a summary.
	Pattern string `json:"pattern"`
	// Group marks a glob given by hand. Other marks the one row for the keys
	// of all patterns too small to list; any key at all may be among them.
	Group bool `json:"group,omitempty"`
	Other bool `json:"other,omitempty"`
	Count
	// Heap leaves out the keyspace's own tables.
	Heap     int64 `json:"heap_bytes"`
	Elements int64 `json:"num_elements"`
	NoTTL    Count `json:"no_ttl"`
	// Types names the keys' types.
	Types   []string `json:"types"`
	Largest Key      `json:"largest_key"`

	// Filter holds the flags that select exactly these keys from these dumps,
	// quoted for a POSIX shell, and FilterArgs the same as bare arguments. Both
	// are empty where no filter is exact.
	Filter     string   `json:"filter,omitempty"`
	FilterArgs []string `json:"filter_args,omitempty"`

	// Regex and Examples relate patterns of two summaries that were folded
	// differently: where one's Regex matches the other's Examples, they share
	// keys. Regex, in Go's syntax, matches the spelling of every key counted
	// here but, unlike Filter, may match keys of other patterns too. It is
	// empty for a group and for Other. Examples are a few whole key names.
	Regex    string   `json:"regex,omitempty"`
	Examples []string `json:"examples,omitempty"`
}

// Kind names a sort of finding.
type Kind string

// The kinds of finding. Later releases may add more.
const (
	BigKey         Kind = "big_key"
	MoreBigKeys    Kind = "more_big_keys"
	MassExpiry     Kind = "mass_expiry"
	NoTTL          Kind = "no_ttl"
	ExpiredKeys    Kind = "expired_keys"
	HotKey         Kind = "hot_key"
	ColdMemory     Kind = "cold_memory"
	SlotSkew       Kind = "slot_skew"
	HashTagSkew    Kind = "hash_tag_skew"
	ShardSkew      Kind = "shard_skew"
	TinyStrings    Kind = "tiny_strings"
	LongElement    Kind = "long_element"
	Shrunken       Kind = "shrunken_collections"
	Compressible   Kind = "compressible_values"
	PendingBacklog Kind = "stream_backlog"
)

// Finding is a problem that the data shows, with its fix.
type Finding struct {
	Kind Kind `json:"kind"`
	// Title says what is wrong in a few words, without the key or pattern.
	Title string `json:"title"`
	// Key and Database are set where it concerns one key, which may be named
	// by the empty string. Pattern is set where it concerns one of Patterns.
	Key      *string `json:"key,omitempty"`
	Database *int64  `json:"database,omitempty"`
	Pattern  string  `json:"pattern,omitempty"`
	// Count is the keys concerned.
	Count
	// Saving estimates what the fix takes off used_memory, where that is known.
	Saving int64 `json:"estimated_saving_bytes,omitempty"`
	// Buckets is how many keys the fix would split or fold these into.
	Buckets int64 `json:"buckets,omitempty"`
	// Evidence and Fix are plain sentences.
	Evidence string `json:"evidence"`
	Fix      string `json:"fix"`
	// Filter holds flags that select exactly the keys concerned, quoted for a
	// POSIX shell, where there are such.
	Filter string `json:"filter,omitempty"`
}
