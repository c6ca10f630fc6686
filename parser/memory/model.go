package memory

import (
	"fmt"
	"regexp"
	"strings"
)

// Server describes the server that wrote a dump.
type Server struct {
	Name       string // redis, valkey, keydb or dragonfly
	Version    string // such as "7.2.11"; may be empty
	RDBVersion int
	Bits       int
	Cluster    bool
	Evicts     bool // the dump has LRU or LFU data, so integers are not shared
}

// A Model sizes keys as one server version holds them. It is safe for
// concurrent use.
type Model struct {
	Name       string // such as "redis-7.2"
	Checked    bool   // the model was compared with a running server of this version
	SlotTables bool   // the keyspace has a table per cluster slot

	layout

	// Answers for the sizes that nearly all elements and keys have.
	strings       [256]Size    // by length
	heads         [2][128]Size // by expiry and name length
	tables        [128]Size    // by element count
	bareTable     [128]int64
	skiplistNodes [128]float64 // by size in words
}

// For returns the model of s, or else the nearest one with Checked false.
func For(s Server) *Model {
	l, exact := nearest(s)
	m := &Model{
		Name:       l.name(),
		Checked:    exact && l.checked && s.Bits != 32,
		SlotTables: s.Cluster && l.slotTables,
		layout:     l,
	}
	if !s.Cluster {
		m.slotLinks = 0
	}
	if s.Evicts {
		m.sharesIntegers = false
	}
	for n := range m.strings {
		m.strings[n] = m.measureString(int64(n))
	}
	for n := range int64(128) {
		m.heads[0][n] = m.measureHead(Key{Len: n})
		m.heads[1][n] = m.measureHead(Key{Len: n, Expires: true})
		m.tables[n] = both(m.measureTable(n))
		m.bareTable[n] = measureLinks(n)
		m.skiplistNodes[n] = measureSkiplistNode(8 * n)
	}
	return m
}

func (l *layout) name() string { return fmt.Sprintf("%s-%d.%d", l.product, l.major, l.minor) }

// nearest picks the newest layout that is no newer than s.
func nearest(s Server) (found layout, exact bool) {
	product := "redis"
	if s.Name == "valkey" {
		product = s.Name
	}
	var major, minor int
	_, err := fmt.Sscanf(s.Version, "%d.%d", &major, &minor)
	// Development builds call themselves 255.255.255 or 999.999.999.
	versioned := err == nil && major < 255 && s.Name != "dragonfly"
	for _, l := range layouts() {
		reached := l.rdbVersion <= s.RDBVersion
		if versioned {
			reached = l.major < major || l.major == major && l.minor <= minor
		}
		if l.product == product && (reached || found.product == "") {
			found = l
		}
	}
	return found, versioned && s.Name == product && found.major == major && found.minor == minor
}

// ParseServer reads a name such as "redis-8.8", "Valkey 9.1" or "redis-7.2.11".
func ParseServer(name string) (Server, error) {
	parts := regexp.MustCompile(`^(redis|valkey)[-_ :]*v?(\d+)(\.\d+)?(\.\d+)?$`).
		FindStringSubmatch(strings.ToLower(strings.TrimSpace(name)))
	var known []string
	for _, l := range layouts() {
		if parts != nil && l.name() == parts[1]+"-"+parts[2]+parts[3] {
			return Server{Name: l.product, Version: parts[2] + parts[3] + parts[4], RDBVersion: l.rdbVersion, Bits: 64}, nil
		}
		known = append(known, l.name())
	}
	return Server{}, fmt.Errorf("unknown server %q: choose from %s", name, strings.Join(known, ", "))
}
